"""In a site that Sourcebook joins, the pages that MkDocs renders look as they did."""

import pytest
from playwright.sync_api import expect

from git_support import call
from support import PARTS, Project

SETTINGS = """\
site_name: Handbook
site_url: SITE_URL
theme: {name: material, font: false, features: [navigation.instant]}
markdown_extensions: [admonition, toc: {permalink: true}]
extra_css: [own.css]
plugins:
  - search
"""
PAGES = {
    "docs/own.css": "body { --sb-measure: 123px }",
    "docs/index.md": "# Manual\n\n## Setup\n\nSee <small>the</small> [study](study.md). "
    + "Long text. " * 40
    + '\n\n!!! note\n    Mind it.\n\n<div class="mermaid">graph</div>\n',
    "docs/study.md": "# Study\n\nIt draws {{ alder.power }}.\n",
}
JOINED = {"mkdocs.yml": SETTINGS + "  - sourcebook: {only: [study.md]}\n"}


@pytest.fixture(scope="module")
def alone(new_site, tmp_path_factory):
    site, project = new_site("alone"), Project(tmp_path_factory.mktemp("alone"))
    project.write(PAGES | {"mkdocs.yml": SETTINGS.replace("SITE_URL", site.url)})
    call(project.root, "mkdocs", "build", "-d", site.folder)
    return site


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (375, "dark")])
def test_a_page_of_mkdocs_keeps_every_pixel(visit, publish, alone, width, scheme):
    # With no records, the menu is the same too.
    joined = publish(f"joined-{width}", PAGES | JOINED | {"docs/study.md": "# Study\n"})
    looks = []
    for site in (alone, joined):
        page = visit(site, "", width, color_scheme=scheme).page
        page.wait_for_load_state("networkidle")
        looks.append(page.screenshot(full_page=True, animations="disabled"))
    assert looks[0] == looks[1]


def test_instant_navigation_changes_between_the_two_looks(visit, publish):
    reader = visit(publish("joined", PARTS | PAGES | JOINED))
    page = reader.page
    page.wait_for_load_state("networkidle")
    page.evaluate("window.isSameDocument = true")
    weight = page.locator("h1").evaluate("(one) => getComputedStyle(one).fontWeight")
    for _ in range(2):
        page.locator("article").get_by_role("link", name="study").click()
        expect(page.locator("h1")).to_have_css("font-weight", "600")
        expect(page.locator("article > p").first).to_have_css("max-width", "123px")
        expect(reader.button("Search records")).to_have_count(1)
        reader.value("900 W").click()
        expect(reader.card).to_contain_text("Alder data sheet")
        page.go_back()
        expect(page.locator("h1")).to_have_css("font-weight", weight)
        expect(reader.button("Search records")).to_have_count(0)
    assert page.evaluate("window.isSameDocument")
