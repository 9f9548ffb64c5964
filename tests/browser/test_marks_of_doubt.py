"""A draft, contested or deprecated status, and a conflict, reach every CSV that the site offers."""

import pytest
from playwright.sync_api import expect

from doubtful_project import DOUBTFUL

ALDER = "The record “Alder” is a draft."
ACME = "The record “Acme” is a draft."
ELM = "The record “Elm” is contested."
LEAFLET = "The source “Old leaflet” is deprecated."
POWER = "† Sources disagree on Power of Birch: 1.5 kW is used, but “Trade review” gives 1.4 kW."
MAKER = "† Sources disagree on Maker of Elm: bolt is used, but “Owners forum” gives acme."
MORE_PAGES = {
    "content/transposed.md": """\
# Transposed

```table
rows: [alder, birch, oak]
transpose: true
columns: [name, power, stages, noise, sources]
```
""",
    "content/typed.md": """\
# Typed

| Case | Figure | Doubts |
|---|---|---|
| Sum | {{ birch.per_blade + elm.power }} | mine |
| Through a link | {{ birch.maker.country }} | |
| Named | [[alder]] | |
| Cited | Cheap [@leaflet] | |
| Dissenter cited | {{ birch.power }} [@review] | |
| Negative | {{ 0 W - birch.power }} | |
| In a link | [{{ birch.power }}](a.md) | |
| Sound | {{ oak.power }} | |
""",
    "content/chart.md": "# Chart\n\n```chart\nkind: bar\nfrom: pumps\ny: power\n```\n",
    "content/sound.md": "# Sound\n\n```table\nrows: [oak]\ncolumns: [name, power]\n```\n",
    "content/plain.md": "# Plain\n\n| A | B |\n|---|---|\n| 1 | 2 |\n",
    "records/Spare parts/seal.yml": "name: Seal\nstatus: contested\nmass: 5 g\n",
    "records/kits/basic.yml": "name: Basic\npump: birch\n",
    "site_config/collections/kits.yml": """\
index: [seal.mass * 2, pump.maker.owner.owner]
fields: {pump: {link: pumps}}
""",
    "records/valves/gate.yml": """\
name: "Gate;=1+1"
status: Draft
bore: {value: 5, conflicts: [{value: 6, source: [review, leaflet]}, {value: 7}]}
""",
}


@pytest.fixture(scope="module")
def doubtful(publish):
    return publish("doubtful", DOUBTFUL | MORE_PAGES)


@pytest.fixture
def download(visit, doubtful):
    """Gives the rows of a page's CSV, by their first cell."""

    def rows_of(address):
        rows = visit(doubtful, address).download_csv()
        return {next(iter(row.values())): row for row in rows}

    return rows_of


def doubts(rows, column="Doubts"):
    return {name: set(filter(None, row[column].split(" | "))) for name, row in rows.items()}


@pytest.mark.parametrize("address", ["a/", "chart/"])
def test_a_table_marks_each_row_with_its_own_doubts(download, address):
    rows = download(address)
    assert doubts(rows) == {
        "Alder": {ALDER},
        "Birch": {POWER},
        "Elm": {ELM},
        "Fir": {LEAFLET},
        "Oak": set(),
    }
    assert [name for name, row in rows.items() if row["Power"].endswith("†")] == ["Birch"]


def test_only_supporting_sources_are_listed_as_sources(download):
    rows = download("a/")
    assert (rows["Birch"]["Power"], rows["Birch"]["Per blade"]) == ("1.5 kW†", "75 W†")
    for name in ("Birch", "Oak"):
        assert (rows[name]["Sources"], rows[name]["Source details"]) == ("S1", "[S1] Data sheet")


def test_a_transposed_table_marks_the_records_in_its_headings(download):
    rows = download("transposed/")
    assert (doubts(rows)["Power"], doubts(rows)["Stages"]) == ({ALDER, POWER}, {ALDER})
    assert rows["Power"]["Birch"] == "1.5 kW†"
    assert list(rows["Sources"].values()) == ["Sources", *["S1"] * 3, "[S1] Data sheet", ALDER]


def test_a_typed_table_marks_what_it_names_cites_and_computes_with(download):
    rows = download("typed/")
    assert doubts(rows, "Doubt details") == {
        "Sum": {ELM, POWER},
        "Through a link": {ACME},
        "Named": {ALDER},
        "Cited": {LEAFLET},
        "Dissenter cited": {POWER},
        "Negative": {POWER},
        "In a link": {POWER},
        "Sound": set(),
    }
    assert list(rows["Sum"].values())[1:4] == ["675 W†", "mine", "[S1] Data sheet"]
    assert rows["Dissenter cited"]["Sources"] == "[S1] Data sheet | [S2] Trade review"
    assert rows["Negative"]["Figure"].startswith("'-1")


def test_a_table_without_doubts_gets_no_column_for_them(download):
    assert download("sound/") == {
        "Oak": {"Name": "Oak", "Power": "800 W", "Sources": "[S1] Data sheet"}
    }
    assert download("plain/") == {"1": {"A": "1", "B": "2"}}


def test_the_rows_of_a_record_carry_its_status(download):
    rows = download("records/pumps/alder/")
    assert doubts(rows) == {"north": {ALDER}, "south": {ALDER, POWER}, "east": {ALDER, LEAFLET}}
    assert (rows["south"]["Load"], rows["south"]["Source details"]) == ("3 kW†", "[S1] Data sheet")


def test_an_index_follows_nested_formulas_and_links(download):
    rows = download("records/pumps/")
    assert doubts(rows) == {
        "Alder": {ALDER},
        "Birch": {ACME, POWER},
        "Elm": {ELM, MAKER},
        "Fir": {LEAFLET},
        "Oak": set(),
    }
    assert list(rows["Birch"].values())[1:4] == ["1.5 kW†", "75 W†", "Norway"]
    assert "Chile†" in rows["Elm"].values()
    for name in ("Birch", "Elm", "Oak"):
        assert rows[name]["Sources"] == "Data sheet | Company register"


def test_an_index_follows_several_links_and_finds_a_collection_with_a_space(download):
    assert doubts(download("records/kits/")) == {"Basic": {ACME, "The record “Seal” is contested."}}


def test_the_index_of_sources_marks_a_deprecated_one(download):
    assert doubts(download("records/sources/"))["Old leaflet"] == {LEAFLET}


def test_every_other_figure_is_given_and_names_stay_text(download):
    (row,) = download("records/valves/").values()
    assert row["Doubts"].split(" | ") == [
        "The record “Gate;'=1+1” is a draft.",
        LEAFLET,
        "† Sources disagree on Bore of Gate;'=1+1: 5 is used, but “Trade review” and “Old leaflet”"
        " give 6, and an unnamed source gives 7.",
    ]
    assert "Sources" not in row


def test_a_comparison_marks_derived_values_and_their_ratios(visit, doubtful):
    reader = visit(doubtful, "records/pumps/compare.html?id=elm&id=birch&id=fir")
    expect(reader.page.locator("tr", has_text="Per blade")).to_contain_text("75 W†")
    rows = {row["Fact"]: row for row in reader.download_csv()}
    found = doubts(rows)
    assert found["Stages"] == {ELM, LEAFLET}
    assert found["Per blade"] == {ELM, LEAFLET, POWER}
    assert found["Maker"] == {ELM, LEAFLET, ACME, MAKER}
    assert found["Per worker"] == {ELM, LEAFLET, ACME, MAKER, POWER}
    assert list(rows["Per blade"].values())[1:6] == ["40 W", "75 W†", "14 W", "1.88†", "0.35"]
    listed = [one.partition("] ")[2] for one in rows["Per worker"]["Sources"].split(" | ")]
    assert sorted(listed) == ["Company register", "Data sheet", "Old leaflet"]


def test_a_record_that_cannot_be_fetched_is_not_passed_as_sound(visit, doubtful):
    reader = visit(doubtful)
    reader.page.route("**/makers/index.json", lambda route: route.abort())
    reader.go("records/pumps/compare.html?id=birch&id=oak")
    found = doubts({row["Fact"]: row for row in reader.download_csv()})
    for label in ("Maker", "Per worker"):
        assert "The record “Acme” could not be checked for doubts." in found[label]
