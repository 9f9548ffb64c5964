import re

from playwright.sync_api import expect

from support import only_in_full


def test_filters_and_order_are_kept_in_the_address(visit, example):
    reader = visit(example, "records/accelerators/").settle()
    reader.button("Filter by Status").click()
    reader.page.get_by_role("checkbox", name="draft").check()
    expect(reader.row_names()).to_have_text(["TPU v7", "Trainium1"])
    reader.button("Remove Status: draft").press("Enter")

    reader.button("Filter by Vendor").click()
    reader.page.get_by_role("checkbox", name="AWS").check()
    reader.page.get_by_role("searchbox", name="Filter").fill("TRAIN")
    reader.button("Memory bandwidth").click()
    reader.button("Memory bandwidth").click()
    in_order = ["Trainium3", "Trainium2", "Trainium1", "Trainium4"]
    expect(reader.row_names()).to_have_text(in_order)
    assert reader.page.url.endswith("?q=TRAIN&f.vendor=AWS&sort=-bandwidth")
    reader.page.reload()
    expect(reader.row_names()).to_have_text(in_order)
    expect(reader.page.get_by_role("status")).to_have_text("4 of 7 records")


def test_an_address_that_makes_no_sense_shows_everything(visit, example):
    query = "?f.vendor=Nobody&f.colour=red&sort=nothing&page=99&pick=unknown"
    expect(visit(example, f"records/accelerators/{query}").settle().row_names()).to_have_count(7)


def test_a_column_of_expressions_opens_its_inputs(visit, workshop):
    reader = visit(workshop, "records/pumps/").settle()
    reader.value("1,800 W").click()
    expect(reader.card).to_contain_text(re.compile(r"power \* 2.*900 W.*Alder data sheet"))


def test_picked_records_are_compared(visit, example):
    reader = visit(example, "records/accelerators/").settle()
    boxes = reader.page.locator("tbody").get_by_role("checkbox")
    for at in range(6):
        boxes.nth(at).check()
    expect(boxes.last).to_be_disabled()
    reader.page.get_by_role("link", name="Compare 6 records").click()
    expect(reader.page.locator(".sb-comparison thead th")).to_have_count(6)


@only_in_full
def test_ten_thousand_records_are_drawn_a_page_at_a_time(visit, crowded):
    reader = visit(crowded, "records/units/?f.status=draft&sort=-power").settle()
    expect(reader.row_names()).to_have_count(100)
    expect(reader.row_names().first).to_have_text("Unit 9990")
    # A click would leave the pointer over some value of the next page, and load its card.
    reader.button("Next").press("Enter")
    expect(reader.row_names().first).to_have_text("Unit 8990")
    assert not [url for url in reader.requests if "part-" in url]

    reader.value("8,991 W").click()
    expect(reader.card).to_contain_text("Unit 8990 · Power")
    assert len([url for url in reader.requests if "part-" in url]) == 1
    reader.page.keyboard.press("Escape")
    assert len(reader.download_csv()) == 1000


@only_in_full
def test_without_scripts_every_record_is_still_linked(visit, crowded):
    page = visit(crowded, "records/units/", java_script_enabled=False).page
    expect(page.locator(".sb-record")).to_have_count(10_000)


def test_the_first_rows_stay_when_the_index_cannot_be_fetched(visit, example):
    reader = visit(example)
    reader.page.route("**/index.json", lambda route: route.abort())
    reader.go("records/accelerators/")
    expect(reader.page.get_by_role("alert")).to_contain_text("could not be loaded")
    expect(reader.row_names()).to_have_count(7)


def test_the_collection_downloads_as_json_with_units_and_sources(visit, example):
    page = visit(example, "records/accelerators/").page
    address = page.get_by_role("link", name="Download as JSON").evaluate("link => link.href")
    data = page.request.get(address).json()
    fact = next(one for one in data["records"] if one["id"] == "trainium3")["facts"]["bandwidth"]
    assert (fact["value"], fact["unit"]) == (4.9, "TB/s")
    assert data["units"]["TB/s"]["factor"] > data["units"]["GiB/s"]["factor"]
    assert data["sources"][fact["sources"][0]]["name"] == "Trainium3 architecture"
