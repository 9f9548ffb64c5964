"""The scripts under settings of MkDocs and Material that change how pages load."""

import pytest
from playwright.sync_api import expect
from sample_sites import WORKSHOP

from support import PARTS

SETTINGS = """\
site_name: Pumps
site_url: SITE_URL
use_directory_urls: false
theme: {name: material, features: [navigation.instant]}
plugins: [search, sourcebook]
"""


@pytest.fixture(scope="session")
def instant(publish):
    return publish("instant", PARTS | WORKSHOP | {"mkdocs.yml": SETTINGS})


def test_everything_works_across_instant_navigation(visit, instant):
    reader = visit(instant, "notes.html").settle()
    page = reader.page
    page.wait_for_load_state("networkidle")  # Material needs the sitemap first.
    page.evaluate("window.isSameDocument = true")
    reader.value("1.5 kW").click()
    reader.card.get_by_role("link", name="Birch · Power").click()
    expect(page.locator("h1")).to_have_text("Birch")
    expect(reader.card).to_be_hidden()

    page.locator(".sb-crumb a").click()
    page.get_by_label("Compare Alder").check()
    page.get_by_label("Compare Birch").check()
    page.get_by_role("link", name="Compare 2 records").click()
    expect(page.locator(".sb-ratio").first).to_have_text("2×")
    page.go_back()
    expect(page.get_by_label("Compare Birch")).to_be_checked()

    page.get_by_role("link", name="Tabs").click()
    page.get_by_text("Picture", exact=True).click()
    page.locator(".md-nav").get_by_role("link", name="Notes").click()
    expect(reader.button("Download CSV")).to_have_count(1)
    reader.value("900 W").click()
    expect(reader.card).to_contain_text("Alder data sheet")
    assert page.evaluate("window.isSameDocument")


@pytest.mark.parametrize("width", [375, 1440])
def test_our_search_stands_beside_that_of_material(visit, instant, width):
    reader = visit(instant, "notes.html", width).settle()
    expect(reader.button("Search records")).to_be_in_viewport(ratio=1)
    reader.page.keyboard.press("/")
    reader.page.locator(".sb-search input").fill("cedar")
    reader.page.keyboard.press("Enter")
    expect(reader.page.locator("h1")).to_have_text("Cedar")
    expect(reader.page.locator("#__search")).not_to_be_checked()
    expect(reader.page.get_by_role("dialog", name="Search")).to_be_hidden()
