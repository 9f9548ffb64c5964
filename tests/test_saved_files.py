"""A file as people save it gives the clean file's result."""

import pytest

from reading import read

CLEAN = 'Part,Power,Remark\nAlder,900 W,"Small, quiet"\nBirch,1.5 kW,\n'
RECORDS = [
    {"Part": "Alder", "Power": "900 W", "Remark": "Small, quiet"},
    {"Part": "Birch", "Power": "1.5 kW", "Remark": None},
]


def separated(mark):
    return CLEAN.replace(",", mark).replace(f"Small{mark}", "Small,")


SAVED = {
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "end-of-file mark": CLEAN + "\x1a",
    "semicolons": separated(";").replace('"', ""),
    "tabs": separated("\t"),
    "sep line": "sep=;\n" + separated(";"),
    "padding": separated(" , ").replace("\n", "  \n"),
    "no-break spaces": separated("\u00a0,\u00a0"),
    "blank rows": "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "blank columns": "".join(f",{line}\n" for line in separated(",,").splitlines()),
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "title": "Pumps\n" + CLEAN,
    "padded titles": "Pumps,,\nAs of March,,\n,,\n" + CLEAN,
    "title with a comma": "Pumps, March 2026\n" + separated(";"),
    "remarks set off": "Exported,2026-03-01\nBy,Ann\n\n" + CLEAN,
    "repeated header": CLEAN.replace("Birch", "Part,Power,Remark\nBirch"),
    "code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_saved_table_reads_as_the_clean_one(empty, how):
    assert read(empty, "records/pumps.csv", SAVED[how]) == RECORDS


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.JSON", '{\n"size": "5 GB"\n}\n'),
        ("a.Toml", 'name = "A"\nsize = "5 GB"\n'),
        ("a.MD", "---\nsize: 5 GB\n---\nBody\n"),
        ("a.YAML", "size: 5\u00a0GB\n"),
        ("a.CSV", "id,size\na,5\u00a0GB\n"),
        ("a.BIB", "@misc{a,\nsize = {5 GB}}\n"),
    ],
)
def test_any_format_may_come_from_windows(empty, name, text):
    empty.write({f"records/sources/{name}": "\ufeff" + text.replace("\n", "\r\n")})
    assert empty.eval("a.size") == "5 GB"


def test_backup_and_lock_files_are_skipped(empty):
    litter = ["~$pumps.xlsx", ".~lock.pumps.csv#", "pumps.csv~", "pumps.csv.bak", "._pumps.csv"]
    empty.write({"records/pumps.csv": CLEAN} | {f"records/{name}": b"\xff" for name in litter})
    assert empty.problems() == []


def test_dates_in_other_spellings_compare(empty):
    empty.write({"records/pumps.csv": "id,sold\na,28 Sep 2026\nb,2026/09/29\n"})
    assert empty.eval("a.sold < b.sold") == "yes"


@pytest.mark.parametrize(
    ("cell", "expression", "setting", "result"),
    [
        ("4,9", "a.v * 2", 'decimal: ","', "9.8"),
        ("03/04/2026", "a.v > a.march", "dates: day-first", "yes"),
    ],
)
def test_an_ambiguous_value_names_the_setting_that_settles_it(
    empty, cell, expression, setting, result
):
    empty.write({"records/parts.csv": f"id;v;march\na;{cell};2026-03-20\n"})
    assert empty.eval("a.v") == cell
    assert setting in empty.run("eval", expression, status=1).err
    assert empty.write({"site_config/collections/parts.yml": setting}).eval(expression) == result
