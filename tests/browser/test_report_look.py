"""How a document is set: its key figures, its contents, and the length of a line."""

import pytest
from playwright.sync_api import expect

from support import PARTS

FRONT = f"""\
---
type: report
title: Pumps
date: 2024-01-02
---

<div class="key-figures">

{{{{ alder.power }}}}
: drawn by [[alder]]

{{{{ birch.power }}}}
: drawn by [[birch]]

</div>

{"Pumps move water from one place to another. " * 12}
"""
CHAPTERS = {f"content/study/0{at}.md": f"# Part {at}\n" for at in range(1, 5)}


@pytest.fixture(scope="module")
def report(publish):
    return publish("report-look", PARTS | CHAPTERS | {"content/study/index.md": FRONT})


def columns(locator):
    return locator.evaluate_all("(all) => new Set(all.map((one) => one.offsetLeft)).size")


@pytest.mark.parametrize(("width", "scheme", "across"), [(390, "dark", 1), (1920, "light", 2)])
def test_key_figures_and_contents_fit_the_window(visit, report, width, scheme, across):
    reader = visit(report, "study/", width, color_scheme=scheme).settle()
    page = reader.page
    assert columns(page.locator(".key-figures dt")) == across
    assert columns(page.locator(".sb-contents li")) == across
    ems = "(one) => one.offsetWidth / parseFloat(getComputedStyle(one).fontSize)"
    assert page.get_by_text("Pumps move water").evaluate(ems) < 41
    assert reader.overhang() <= 0
    assert reader.findings() == []
    reader.value("900 W").click()
    expect(reader.card).to_contain_text("Alder data sheet")


def test_the_example_opens_with_figures_and_a_chart(visit, example):
    page = visit(example).page
    figures = page.locator(".key-figures dt .sb-value")
    expect(figures).to_have_text(["0.6%", "1.9", "144", "-21.4%"])
    expect(figures.last).to_be_in_viewport()
    expect(page.locator(".sb-chart:visible").first).to_be_in_viewport()
