"""Rows that are no data, the column that names the rows, and the settings for other people's files."""

import pytest

from reading import read, workbook

NAME = "records/p.csv"
SETTINGS = "site_config/collections/p.yml"


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("bolt,1\nnut,2\nTotal,3\nCounted in the yard,", [4, 5]),
        ("Total,3\nbolt,1\nnut,2", [2]),
        ("bolt,1\nnut,2\nTotal,3\npin,4", [4]),
        ("bolt,1\nSubtotal,1\nnut,2\npin,4\nSmall total,6\nGrand total,7", [3, 6, 7]),
        ('bolt,"1,200 kg"\nnut,900 kg\nSumme,"2,100 kg"\npin,1 kg', [4]),
        ("bolt,1\nnut,2\nAverage,1.5", [4]),
        ("bolt,1\nSource: the yard,\nnut,2", [3]),
        ("bolt,1\nnut,2\nSource,the yard", [4]),
        ("bolt,1\nnut,2\nExported on,2026-03-01", [4]),
        ("bolt,1\nAll counted in the yard\nnut,2", [3]),
        ("bolt,1\nnut,2\n\nLarge\nbeam,3", [5]),
        ("bolt,1\nnut,2\n\nTool,Mass\nsaw,3", [5]),
        ("2024,1\n2025,2\nProvisional", [4]),
    ],
)
def test_a_row_that_is_no_data_is_named(empty, rows, lines):
    empty.write({NAME: f"name,n\n{rows}\n"})
    assert empty.problems() == [f"{NAME}:{line} bad-record" for line in lines]


@pytest.mark.parametrize(
    "rows",
    [
        "Shell,380\nBP,240\nTotal,260\nEni,140",
        "Alien,1979\nHeat,1995\nTotal Recall,1990",
        "Mean Girls,2004\nSum of All Fears,2002",
        "bolt,1\nnut,\nGrand Canyon Bolt,\nAcme Inc.,",
        "bolt,unknown\nnut,2\npin,(none)\nrod,3",
        "bolt,1\n\nnut,\n\npin,3",
        "bolt,1\nnut,2\n\npin,3\nrod,n/d",
    ],
)
def test_a_right_table_gives_no_warning(empty, rows):
    empty.write({NAME: f"name,n\n{rows}\n"})
    assert empty.problems() == []
    assert empty.eval("count(p)") == str(len(rows.replace("\n\n", "\n").split("\n")))


@pytest.mark.parametrize("units", [",kg,EUR", ",-,-", "Unit,stone,each", "text,(kg),W"])
def test_a_row_of_units_is_left_out_with_a_warning(empty, units):
    empty.write({NAME: f"name,mass,cost\n{units}\nbolt,1,5\nnut,2,6\n"})
    assert empty.problems() == [f"{NAME}:2 bad-record"]
    assert empty.eval("sum(p.mass)") == "3"


def test_a_record_with_an_empty_first_cell_is_no_row_of_units(empty):
    records = read(empty, NAME, "group,name,n\nSmall,bolt,1\n,nut,(none)\n,pin,2\n")
    assert [record["name"] for record in records] == ["bolt", "nut", "pin"]


@pytest.mark.parametrize(
    ("titles", "key"),
    [
        ([["Report", "Parts"], ["Period", "March"]], "Name"),
        ([["Exported by", "Ann"], ["Period", "March"]], "Part"),
        ([["Parts"], ["Date:", "2026-03-01"]], "Part"),
    ],
)
def test_titles_of_two_cells_are_skipped(empty, titles, key):
    rows = [*titles, [key, "n"], ["bolt", "1"], ["nut", "2"]]
    records = [{key: "bolt", "n": "1"}, {key: "nut", "n": "2"}]
    assert read(empty, NAME, "\n".join(map(",".join, rows))) == records
    assert read(empty, "records/q.xlsx", workbook(rows)) == records


def test_a_table_of_keys_may_have_a_row_called_name(empty):
    records = read(empty, NAME, "key,value\nname,Alder\nmass,3\n")
    assert [record["key"] for record in records] == ["name", "mass"]


def order_in_table(project, names, options=""):
    text = project.say(f"```table\nfrom: p\n{options}\ncolumns: [name, n]\n```").export()
    return sorted(names, key=lambda name: text.index(f"| {name} |"))


@pytest.mark.parametrize(
    ("heading", "settings"), [("year", ""), ("year", "id_from: year"), ("id", ""), ("name", "")]
)
def test_the_column_that_names_the_rows_holds_numbers(empty, heading, settings):
    empty.write({NAME: f"{heading},n\n2000,5\n2020,7\n2021,9\n", SETTINGS: settings})
    assert empty.eval(f"count(p[{heading} >= 2020])") == "2"


def test_the_column_that_names_the_rows_holds_dates(empty):
    days = ["20 Jan 2026", "3 Feb 2026", "1 Mar 2026"]
    empty.write({NAME: "date,n\n" + "".join(f"{day},1\n" for day in days)})
    assert order_in_table(empty, days, "sort: date") == days


def test_names_that_spell_unlike_amounts_still_sort(empty):
    empty.write({NAME: "name,n\n5000 W,1\n3 GB,2\n007,3\n"})
    assert order_in_table(empty, ["5000 W", "3 GB"], "sort: name") == ["3 GB", "5000 W"]


def test_order_file_holds_for_tables_and_the_index(empty):
    months = ["Jan", "Feb", "Mar", "Apr"]
    empty.write({NAME: "id,name,n\n,Jan,1\nf,Feb,2\n,Mar,3\na,Apr,4\n"})
    assert order_in_table(empty, months) == ["Apr", "Feb", "Jan", "Mar"]
    assert order_in_table(empty.write({SETTINGS: "order: file"}), months) == months
    assert sorted(months, key=empty.build().page("records/p").index) == months


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16", "mac_roman"])
@pytest.mark.parametrize(
    ("name", "text"), [(NAME, "id,name\r\na,Café\r\n"), ("records/p.yml", "a: {name: Café}\n")]
)
def test_a_collection_may_name_its_encoding(empty, name, text, encoding):
    empty.write({name: text.encode(encoding)})
    assert "encoding: windows-1252" in empty.diagnostics()[0]["hint"]
    assert empty.write({SETTINGS: f"encoding: {encoding}"}).eval("a.name") == "Café"


@pytest.mark.parametrize("encoding", ["ansi-ish", "hex", "[a]", "undefined"])
def test_an_unknown_encoding_is_a_bad_setting(empty, encoding):
    empty.write({NAME: "id\na\n", SETTINGS: f"encoding: {encoding}"})
    assert empty.problems() == [f"{SETTINGS}:1 bad-setting"]


def test_settings_find_a_heading_in_another_letter_case(empty):
    settings = "id_from: code\nname_from: model\nfields: {power: {label: Draw, unit: W, required: true, source_from: ref}}"
    table = "CODE,MODEL,POWER,REF\na,Alder,900,https://example.org/a\n"
    empty.write({NAME: table, SETTINGS: settings})
    assert empty.problems() == []
    text = empty.say("```table\nfrom: p\ncolumns: [name, POWER]\n```").export()
    assert all(part in text for part in ("| Draw |", "| Alder | 900 W", "example.org/a"))


def test_headings_that_differ_in_letter_case_keep_their_own_settings(empty):
    settings = "fields: {t: {unit: s}, mass: {formula: Mass * 2}}"
    empty.write({NAME: "id,T,t,Mass\na,300,5,4\n", SETTINGS: settings})
    assert [empty.eval(f"a.{key}") for key in ("T", "t", "mass")] == ["300", "5 s", "8"]


@pytest.mark.parametrize("key", ["status", "confidence", "updated", "year"])
def test_a_key_with_a_meaning_keeps_the_source_of_its_record(empty, key):
    table = "year,status,confidence,updated,source\n2020,Shipping,0.9,2026-03-01,s\n"
    empty.write({NAME: table, "records/sources.yml": "s: {name: Price list}\n"})
    assert "Price list" in empty.say(f"It is {{{{ p.{key} }}}}.").export()


def test_full_width_digits_are_a_number(empty):
    assert empty.write({NAME: "id,n\na,１２．５\n"}).eval("a.n * 2") == "25"
