"""Tables with ranks, spanning headings and a Total row, in a browser."""

import pytest
from playwright.sync_api import expect

from plants_project import BY_FUEL, PLANTS


@pytest.fixture(scope="session")
def plants(publish):
    return publish("plants", PLANTS | {"content/index.md": f"# Plants\n\n{BY_FUEL}\n"})


def test_the_total_stays_last_when_a_column_under_a_spanning_heading_sorts(visit, plants):
    reader = visit(plants).settle()
    reader.button("Sum (MW)").click()
    names = reader.page.locator(".sb-grid th[scope=row]")
    expect(names).to_have_text(["Solar", "Wind", "Coal", "Total"])
    expect(reader.button("Capacity")).to_have_count(0)


def test_the_csv_flattens_the_headings_and_ends_in_the_total(visit, plants):
    coal, *_, total = visit(plants).settle().download_csv()
    assert list(coal.items())[:4] == [
        ("#", "1"),
        ("Fuel", "Coal"),
        ("Plants", "2"),
        ("Capacity: Sum (MW)", "800"),
    ]
    assert (total["Fuel"], total["Capacity: Largest (GW)"]) == ("Total", "0.25 (mean)")
    assert "Field survey" in total["Sources"]
    assert "Field survey" not in coal["Sources"]


def test_a_screen_reader_hears_which_cell_is_best(visit, plants):
    reader = visit(plants).settle()
    expect(reader.page.get_by_role("cell", name="800 (highest)")).to_be_visible()
    assert reader.findings() == []


def test_the_names_stay_in_view_when_a_ranked_table_scrolls(visit, plants):
    reader = visit(plants, width=220).settle()
    box = reader.page.locator(".sb-scroll")
    assert box.evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 50
    assert reader.row_names().first.bounding_box()["x"] == pytest.approx(
        box.bounding_box()["x"], abs=1
    )
