import io

import pytest
from browsing import COMPARISON
from playwright.sync_api import expect
from pypdf import PdfReader


def test_a_wide_table_scrolls_in_its_box_with_its_first_column_held(visit, example):
    reader = visit(example, COMPARISON, width=375).settle()
    hint, name = reader.page.get_by_text("more columns"), reader.row_names().first
    expect(hint).to_be_visible()
    left = name.bounding_box()["x"]
    reader.page.locator(".sb-scroll").evaluate("box => box.scrollLeft = box.scrollWidth")
    expect(hint).to_be_hidden()
    expect(reader.page.get_by_role("columnheader", name="Sources")).to_be_in_viewport(ratio=0.9)
    assert name.bounding_box()["x"] == pytest.approx(left, abs=1)


def test_the_header_is_held(visit, example):
    reader = visit(example, "records/sources/", width=375).settle()
    box = reader.page.locator(".sb-scroll")
    assert box.evaluate("box => (box.scrollTop = 300, box.scrollTop)") == 300
    assert box.locator("thead").bounding_box()["y"] == pytest.approx(box.bounding_box()["y"], abs=1)


def test_columns_sort_across_units_with_nd_last_both_ways(visit, example):
    reader = visit(example, COMPARISON).settle()
    as_written = reader.row_names().all_text_contents()
    heading = reader.page.get_by_role("columnheader", name="Memory bandwidth")
    column = heading.evaluate("cell => cell.cellIndex") + 1
    cells = reader.page.locator(f".sb-grid tbody td:nth-child({column})")
    rising = ["50 GiB/s", "820 GiB/s", "820 GiB/s", "2.9 TB/s", "4.9 TB/s"]
    for order, amounts in (("ascending", rising), ("descending", rising[::-1])):
        reader.button("Memory bandwidth").click()
        expect(heading).to_have_attribute("aria-sort", order)
        expect(cells).to_contain_text([*amounts, "n/d"])
    expect(cells.first).to_have_css("text-align", "end")
    reader.button("Memory bandwidth").click()
    expect(reader.row_names()).to_have_text(as_written)


def test_the_full_width_view_keeps_its_cards(visit, example):
    reader = visit(example, COMPARISON).settle()
    reader.button("Full width").click()
    view = reader.page.get_by_role("dialog", name="Table 2")
    assert view.locator(".sb-scroll").bounding_box()["width"] > 1380
    view.get_by_text("4.9 TB/s").click()
    reader.card.get_by_role("link", name="Trainium3 architecture").click(trial=True)
    reader.page.keyboard.press("Escape")
    expect(reader.card).to_be_hidden()
    expect(view).to_be_visible()
    reader.page.keyboard.press("Escape")
    expect(reader.page.locator("article #tbl-accelerators")).to_be_visible()
    expect(reader.button("Full width")).to_be_focused()


def test_the_csv_has_every_cell_and_its_sources(visit, example):
    rows = visit(example, COMPARISON).settle().download_csv()
    row = next(row for row in rows if row["Name"] == "Trainium3")
    assert (row["Memory bandwidth"], row["8-bit float"]) == ("4.9 TB/s†", "2,517 TFLOPS MXFP8")
    assert "[P04] Trainium3 architecture <https://" in row["Source details"]


def test_no_cell_of_a_csv_can_act_as_a_formula(visit, workshop):
    reader = visit(workshop)
    for address in ("records/pumps/", "notes/"):
        *_, elm, fir = reader.go(address).settle().download_csv()
        assert elm["Name"].startswith("'=Elm")
        assert (elm["Remark"], fir["Remark"]) == ("'@SUM(A1);'=1+1", "'-1+1")
    assert elm["Drift"] == "-2.5%"


def test_a_wide_table_prints_whole_on_a_turned_page(visit, example):
    page = visit(example, COMPARISON).settle().page
    printed = PdfReader(io.BytesIO(page.pdf(format="A4"))).pages
    (turned,) = [one for one in printed if one.mediabox.width > one.mediabox.height]
    sizes = []
    text = turned.extract_text(
        visitor_text=lambda words, page_matrix, _matrix, _font, size: (
            sizes.append(size * page_matrix[0]) if "Inferentia1" in words else None
        )
    )
    text = "".join(text.split())
    for cell in page.locator(".sb-grid :is(th, .sb-value, .sb-label)").all_text_contents():
        assert "".join(cell.split()) in text
    assert min(sizes) >= 7
