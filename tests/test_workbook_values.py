"""A cell's value is the number stored, and its format decides only how it shows."""

import datetime
import json
import os
import random
import shutil
import subprocess
import sys
from decimal import ROUND_HALF_UP, Decimal

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from reading import read, workbook
from support import Project

NAME = "records/p.xlsx"
SETTINGS = "site_config/collections/p.yml"
ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
# What is stored, its format, what shows, and what it equals.
NUMBERS = [
    (2.4, "0", "2", "2.4"),
    (1.005, "0.00", "1.01", "1.005"),
    (-0.4, "0", "0", "-0.4"),
    (0.285, "0%", "29%", "28.5%"),
    (-0.052, "+0.0%;-0.0%", "-5.2%", "-5.2%"),
    (0.052, "+0.0%;-0.0%", "+5.2%", "5.2%"),
    (-0.052, "0.0%;(0.0%)", "-5.2%", "-5.2%"),
    (-0.05, '"▲"0%;"▼"0%', "▼-5%", "-5%"),
    (0.25, "%0", "%25", "25%"),
    (0.25, '0%" a year"', "25% a year", "25%"),
    (0.25, "[Blue][>0]0.0%;[Red]0.0%", "25.0%", "25%"),
    (-5, "0;[Red]0", "-5", "-5"),
    (-5, "0;0-", "-5", "-5"),
    (5, "-0;+0", "5", "5"),
    (-1234.567, ACCOUNTING, "-1,234.57", "-1234.567"),
    (0, ACCOUNTING, "0.00", "0"),
    (0, '0.0" W";-0.0" W";"n/a"', "0.0 W", "0 W"),
    (-40.4, '+0" W";-0" W"', "-40 W", "-40.4 W"),
    (1234.5, '"R$" #,##0.00', "1,234.50", "1234.5"),
    (1234.5, "[$CHF-807] #,##0.00", "1,234.50", "1234.5"),
    (-1234.5, "#,##0.00\\ [$€-407]", "-1,234.50", "-1234.5"),
    (1500, '#\\ ##0" W"', "1,500 W", "1500 W"),
    (2.5, 'General" kg"', "2.5 kg", "2.5 kg"),
    (5.4, '0" pcs"', "5 pcs", "5.4"),
    (7, '"ID-"000', "ID-007", "7"),
    (1234567, "#,##0,", "1234567", "1234567"),
    (2500, '[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', "2500", "2500"),
    (1.25, "# ?/?", "1.25", "1.25"),
    (12345, "##0.0E+0", "12.3E+3", "12345"),
    (0.5, "##0.0E+0", "0.5", "0.5"),
    (-5, '0" (est.)"', "-5 (est.)", "-5"),
    (5, ";;;", "5", "5"),
    (0.0625, '[m]" min"', "90 min", "90 min"),
    (69.58 / 86400, "ss.00", "69.58", "69.58"),
    (datetime.datetime(2026, 3, 15), "mmm\\-yy", "2026-03", "2026-03-15"),
]
TIMES = [
    (45000.75, "h:mm", "18:00"),
    (0.25, "h:mm AM/PM", "06:00"),
    (-1.5, "[h]:mm", "-36:00"),
    (69.5 / 86400, "mm:ss.0", "00:01:09.5"),
]


def styled(text, **font):
    return TextBlock(InlineFont(**font), text)


def raised(text):
    return styled(text, vertAlign="superscript")


TEXTS = [
    (["10", raised("6"), " W"], "10⁶ W"),
    (["450", raised("1")], "450¹"),
    (["450", raised("m")], "450^m"),
    ([raised("1"), "450"], "¹450"),
    (["5×10", raised("-3"), " s"], "5×10⁻³ s"),
    (["101", styled("2", vertAlign="subscript")], "101₂"),
    ([styled("400", strike=True), styled("450 W", b=True)], "450 W"),
    (["CO", styled("2", vertAlign="subscript")], "CO2"),
    (["1", raised("st"), " March 2026"], "1st March 2026"),
]
CELLS = [case[:3] for case in NUMBERS + TIMES] + [
    (CellRichText(runs), "General", shown) for runs, shown in TEXTS
]


def column(cells):
    """A workbook with the records r0, r1 and so on, each with a value and its format in `v`."""

    def set_formats(sheet):
        for line, cell in enumerate(cells, 2):
            sheet.cell(line, 2).number_format = cell[1]

    return workbook(
        [["id", "v"], *([f"r{at}", one[0]] for at, one in enumerate(cells))], set_formats
    )


@pytest.fixture(scope="module", params=["openpyxl", "LibreOffice"])
def saved(request, tmp_path_factory):
    """A project with all of CELLS, as one program saved them."""
    project = Project(tmp_path_factory.mktemp("saved"))
    project.write({"mkdocs.yml": "site_name: T\nplugins: [sourcebook]\ndocs_dir: content\n"})
    if request.param == "openpyxl":
        return project.say("Text.").write({NAME: column(CELLS)})
    if not (shutil.which("soffice") or os.environ.get("SOURCEBOOK_REQUIRE_TOOLS")):
        pytest.skip("LibreOffice is not installed")
    scratch = tmp_path_factory.mktemp("office")
    (scratch / "p.xlsx").write_bytes(column(CELLS))
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    converting = ["--convert-to", "xlsx", "--outdir", project.root / "records", scratch / "p.xlsx"]
    subprocess.run(["soffice", profile, "--headless", *converting], check=True, capture_output=True)
    return project.say("Text.")


def test_each_cell_shows_as_in_the_sheet(saved):
    assert [saved.eval(f"r{at}.v") for at in range(len(CELLS))] == [cell[2] for cell in CELLS]


def test_each_cell_holds_the_number_stored(saved):
    wrong = [one for at, one in enumerate(NUMBERS) if saved.eval(f"r{at}.v = {one[3]}") != "yes"]
    assert wrong == []


def test_a_figure_with_a_raised_mark_is_no_number(saved):
    at = [cell[2] for cell in CELLS].index("450¹")
    assert "450¹" in saved.run("eval", f"r{at}.v * 2", status=1).err


def test_the_first_run_has_the_font_of_its_cell(empty):
    def strike(sheet):
        sheet["B2"].font = Font(strike=True)

    book = workbook([["id", "v"], ["a", CellRichText(["400", styled("450", b=True)])]], strike)
    assert read(empty, NAME, book) == [{"id": "a", "v": "450"}]


def test_cells_that_show_alike_add_and_sort_as_stored(empty):
    empty.write({NAME: column([(number, "0") for number in (2.4, 2, 1.6, 2.3)])})
    assert (empty.eval("sum(p.v)"), empty.eval("count(p[v > 2])")) == ("8.3", "2")
    text = empty.say("```table\nfrom: p\nsort: v\ncolumns: [name, v]\n```").export()
    assert sorted(range(4), key=lambda at: text.index(f"| r{at} | 2 |")) == [2, 1, 3, 0]


@pytest.mark.parametrize(
    ("settings", "number_format", "shown", "doubled"),
    [
        ("fields: {v: {unit: W}}", "0", "1,234 W", "2,469 W"),
        ("fields: {v: {unit: W, show: kW}}", "0E+00", "1.234 kW", "2.469 kW"),
        ("fields: {v: {type: number}}", '0" pcs"', "1234 pcs", "2,469"),
        ("decimal: ','", "#,##0", "1.234", "2,469"),
        ("missing: ['1234']", "0", "1234", "2,469"),
    ],
)
def test_settings_apply_to_the_number_stored(empty, settings, number_format, shown, doubled):
    empty.write({NAME: column([(1234.4, number_format)]), SETTINGS: settings})
    assert (empty.eval("r0.v"), empty.eval("r0.v * 2")) == (shown, doubled)


def test_a_word_in_a_format_does_not_take_the_unit_of_the_field(empty):
    empty.write({NAME: column([(5, '0" stone"')]), SETTINGS: "fields: {v: {unit: kg}}"})
    assert empty.problems() == [f"{NAME}:2 wrong-type"]


def test_ids_and_text_fields_are_as_shown(empty):
    def set_formats(sheet):
        sheet["A2"].number_format, sheet["B2"].number_format = '"P"00000', "0.0"

    book = workbook([["id", "v"], [417, 2.44]], set_formats)
    empty.write({NAME: book, SETTINGS: "fields: {v: {type: text}}"})
    assert empty.eval('P00417.v = "2.4"') == "yes"


def test_a_schema_sees_the_number_stored(empty):
    schema = json.dumps({"properties": {"v": {"maximum": 2}}})
    empty.write(
        {NAME: column([(2, "0"), (2.4, "0")]), SETTINGS: "schema: s.json", "s.json": schema}
    )
    assert empty.problems() == [f"{NAME}:3 schema"]


@pytest.mark.parametrize("number_format", ["#,##0.00", '"$"#,##0.00', "#,##0.00;(#,##0.00)"])
def test_figures_round_as_in_a_sheet(empty, number_format):
    chance = random.Random(1)
    numbers = [Decimal(chance.randrange(-(10**8), 10**8) * 5).scaleb(-3) for _ in range(300)]
    records = read(empty, NAME, column([(float(one), number_format) for one in numbers]))
    rounded = [one.quantize(Decimal("0.01"), ROUND_HALF_UP) for one in numbers]
    assert [record["v"] for record in records] == [f"{one:,}" for one in rounded]


def test_applying_a_format_leaves_the_decimal_context_alone():
    script = (
        "import decimal; from sourcebook.records.readers.tables.xlsx.formats import spell\n"
        "print(spell(2.5, '0', None, ''), decimal.getcontext().rounding)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["3", "ROUND_HALF_EVEN"]
