import re

from playwright.sync_api import expect

PAGE = "records/accelerators/compare.html"


def row(reader, label):
    return reader.page.locator("tr", has=reader.page.get_by_text(label, exact=True))


def test_differences_are_marked_with_their_ratio_and_sources(visit, example):
    reader = visit(example, f"{PAGE}?id=trainium1&id=trainium3&id=tpu-v7")
    expect(row(reader, "Memory bandwidth").locator(".sb-ratio")).to_have_text(["5.57×", "~8.4×"])
    expect(row(reader, "Vendor").locator(".sb-differs")).to_contain_text(["Google"])
    expect(row(reader, "Vendor").locator(".sb-differs")).to_have_count(1)
    expect(reader.page.locator("thead [data-status=draft]")).to_have_text(["Trainium1", "TPU v7"])
    row(reader, "Memory bandwidth").locator(".sb-label").nth(1).click()
    reader.card.get_by_role("link", name="The reference").click()
    expect(reader.page.locator("li:target")).to_contain_text("Trainium3 architecture")

    line = next(one for one in reader.download_csv() if one["Fact"] == "Memory bandwidth")
    assert (line["Trainium3"], line["Trainium3 / Trainium1"]) == ("4.9 TB/s†", "5.57†")
    assert "Trainium3 architecture" in line["Sources"]


def test_equal_amounts_in_different_units_do_not_differ(visit, workshop):
    reader = visit(workshop, "records/pumps/compare.html?id=birch&id=elm")
    expect(row(reader, "Power")).to_contain_text(re.compile("1.5 kW.*1,500 W"))
    reader.page.get_by_label("Only differences").check()
    expect(row(reader, "Power")).to_have_count(0)
    expect(row(reader, "Stages")).to_contain_text("0.75×")


def test_temperatures_and_ranges_are_compared_by_what_they_mean(visit, publish):
    sheet = "id,inlet,outlet,power\na,20 °C,10 °C,2–4 W\nb,68 °F,20 °C,1–5 W\n"
    site = publish("ranges", {"records/pumps.csv": sheet})
    reader = visit(site, "records/pumps/compare.html?id=a&id=b")
    reader.page.get_by_label("Only differences").check()
    expect(row(reader, "Power")).to_contain_text("1–5 W")
    expect(row(reader, "Inlet")).to_have_count(0)
    expect(row(reader, "Outlet")).not_to_contain_text("×")


def test_a_reader_picks_records_and_shares_the_address(visit, example):
    permissions = ["clipboard-read", "clipboard-write"]
    reader = visit(example, "records/accelerators/trainium3/", permissions=permissions)
    page, names = reader.page, reader.page.locator("thead .sb-record")
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("combobox").fill("inferentia")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_role("combobox").fill("tpu")
    page.get_by_role("option").click()
    expect(names).to_have_text(["Trainium3", "Inferentia2", "TPU v7"])
    reader.button("Put first: TPU v7").click()
    reader.button("Remove: Trainium3").click()
    reader.button("Copy link").click()
    expect(reader.button("Copied")).to_be_visible()
    shared = page.evaluate("navigator.clipboard.readText()")
    assert shared == f"{example.url}{PAGE}?id=tpu-v7&id=inferentia2"


def test_an_unknown_id_is_named(visit, example):
    page = visit(example, f"{PAGE}?id=trainium3&id=<b>gone&id=trainium3").page
    expect(page.get_by_role("alert")).to_contain_text("There is no record “<b>gone”.")
    expect(page.locator("thead .sb-record")).to_have_text(["Trainium3"])
