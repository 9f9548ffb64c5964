import pytest
from playwright.sync_api import expect

from support import only_in_full


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("Trainium3", "Trainium3"),
        ("trainium", "Trainium1"),
        ("tpu-v7", "TPU v7"),
        ("trainium3 archit", "Trainium3 architecture"),
        ("derived balance", "10 Derived balance"),
    ],
)
def test_a_name_or_id_comes_first(visit, example, query, first):
    expect(visit(example, "records/").settle().search(query).first).to_have_text(first)


def test_a_qualifier_is_found_in_chapters_and_records(visit, example):
    titles = visit(example).settle().search("MXFP8")
    expect(titles.first).to_be_visible()
    assert {"07 Accelerator comparison", "Trainium3"} <= set(titles.all_inner_texts())


def test_the_header_button_and_the_keyboard_lead_to_a_result(visit, example):
    reader = visit(example, "records/cpus/graviton4/", width=375).settle()
    assert not [url for url in reader.requests if "/search/" in url]
    reader.button("Search").click()
    reader.page.get_by_role("searchbox").fill("trainium1")
    expect(reader.page.locator(".sb-result").first).to_contain_text("Trainium1 draft")
    reader.page.keyboard.press("ArrowDown")
    reader.page.keyboard.press("Enter")
    expect(reader.page).to_have_url(f"{example.url}records/accelerators/trainium1/")


def test_no_result_is_said_and_escape_closes(visit, example):
    reader = visit(example).settle()
    reader.search("zzzz (")
    expect(reader.page.get_by_role("status")).to_have_text("No results")
    reader.page.keyboard.press("Escape")
    expect(reader.page.get_by_role("dialog")).to_be_hidden()


@pytest.mark.parametrize("query", ["unit 9876", "a", "a pump unit maker w s"])
@only_in_full
def test_a_first_query_of_ten_thousand_records_fetches_under_500_kb(visit, crowded, query):
    reader = visit(crowded).settle()
    reader.requests.clear()
    expect(reader.search(query).first).to_be_visible()
    assert sum((crowded.folder / url).stat().st_size for url in reader.requests) < 500_000
