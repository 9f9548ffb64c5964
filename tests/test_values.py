"""Values stay as written, and are worked out for sorting and arithmetic."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sourcebook.records.units import convert, parse_unit


def holding(project, written, settings=""):
    files = {"records/things/t.yml": f"x: {written}\n"}
    return project.write(
        files | ({"site_config/collections/things.yml": settings} if settings else {})
    )


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        *(
            (same, same)
            for same in ("NO", "on", "2.20", "0417", "2:4", "2024-12", "4e3", "2,517", "2019")
        ),
        *((same, same) for same in ("7B", "3 in 1", "700W", "≤12", "4,9", "03/04/2026", "1e999")),
        ("32GB", "32 GB"),
        ("2517 TFLOPS", "2,517 TFLOPS"),
        ("1234.50 W", "1,234.50 W"),
        ("21.4 %", "21.4%"),
        ("4.9\u00a0TB/s", "4.9 TB/s"),
        ("~7.4 TB/s", "~7.4 TB/s"),
        ("TRUE", "yes"),
        ("false", "no"),
        ("N/D", "n/d"),
        ("null", "n/d"),
        ("''", "n/d"),
        ("N/a", "n/a"),
        ("[a, 2 GB]", "a, 2 GB"),
    ],
)
def test_shown(empty, written, shown):
    assert holding(empty, written).eval("t.x") == shown


@pytest.mark.parametrize(
    ("written", "settings", "expression", "result"),
    [
        ("4900", "fields: {x: {unit: GB/s}}", "t.x", "4,900 GB/s"),
        ("4.9 TB/s", "fields: {x: {unit: GB/s}}", "t.x", "4.9 TB/s"),
        ("700W", "fields: {x: {unit: W}}", "t.x * 2", "1,400 W"),
        ("1.5e+16", "fields: {x: {unit: FLOP/s, show: TFLOPS}}", "t.x", "15,000 TFLOPS"),
        ("1.234,5", "decimal: ','", "t.x * 2", "2,469"),
        ("2 517", "", "t.x + 1", "2,518"),
        ("−5 W", "", "t.x * 2", "-10 W"),
        ("~7.4 TB/s", "", "t.x * 2", "~14.8 TB/s"),
        ("unknown", "missing: [Unknown]", "t.x", "n/d"),
        ("32GB", "fields: {x: {type: text}}", "t.x", "32GB"),
        ("Y", "fields: {x: {type: boolean}}", "t.x", "yes"),
        ("03/04/2026", "dates: day-first", "t.x = 2026-04-03", "yes"),
        ("03/04/2026", "dates: month-first", "t.x = 2026-03-04", "yes"),
        *(
            (date, "", "t.x = 2026-09-28", "yes")
            for date in (
                "28 Sep 2026",
                "2026/09/28",
                "September 28, 2026",
                "28.09.2026",
                "9/28/2026",
            )
        ),
    ],
)
def test_read_by_the_settings(empty, written, settings, expression, result):
    assert holding(empty, written, settings).eval(expression) == result


@pytest.mark.parametrize(
    ("written", "expression", "setting"),
    [
        ("4,9", "t.x * 2", 'decimal: ","'),
        ("0,125 kg", "t.x > 1 kg", 'decimal: ","'),
        ("03/04/2026", "t.x > 2020", "dates: day-first"),
    ],
)
def test_what_is_ambiguous_names_its_setting(empty, written, expression, setting):
    message = holding(empty, written).run("eval", expression, status=1).err
    assert written in message
    assert setting in message


OWN_UNITS = "units: [EUR, {€: 1 EUR, min: 60 s, minutes: 1 min, L: 0.001 m^3, dozen: 12}]"


@pytest.mark.parametrize(
    ("written", "expression", "result"),
    [
        ("90 min", 't.x | to("h")', "1.5 h"),
        ("250 mL", 't.x * 4 | to("L")', "1 L"),
        ("2 dozen", "1 + t.x", "25"),
        ("€1200.50", "t.x", "€1,200.50"),
        ("-€5/h", "t.x * 2", "-€10/h"),
        ("18.50€", "t.x", "18.50 €"),
        ("€ 18.50", "t.x | number", "18.50"),
        ("€9.90", "t.x < 1,200 €", "yes"),
        ("€9.90", "1 EUR + t.x", "10.9 EUR"),
        ("$9.90", "t.x", "$9.90"),
    ],
)
def test_units_of_a_project(empty, written, expression, result):
    assert (
        holding(empty, written).write({"site_config/sourcebook.yml": OWN_UNITS}).eval(expression)
        == result
    )


def test_figures_in_units_of_a_project_are_verified(empty):
    record = "source: s\na: 55 min\nb: €18.50\nc: 32.00 EUR\nd: 56 min\n"
    empty.write(
        {
            "site_config/sourcebook.yml": OWN_UNITS,
            "records/sources.yml": "s: {}",
            "records/a/t.yml": record,
        }
    )
    empty.write({"snapshots/s.txt": "It takes 55 minutes and costs €18.50, or EUR 32.00 for two."})
    assert empty.problems() == ["records/a/t.yml:5 missing-figure"]


@pytest.mark.parametrize("unit", ["two words", "day: 24 ticks", "none: 0 s", "x: s"])
def test_a_faulty_unit(empty, unit):
    empty.write({"site_config/sourcebook.yml": f"units:\n  - EUR\n  - {unit}\n"})
    assert empty.problems() == ["site_config/sourcebook.yml:3 bad-setting"]


@pytest.mark.parametrize(
    ("small", "large"), [("45 gal", "2,100 gal"), ("9.90 kr", "1,200 kr"), ("10 ft", "1 yd 2 ft")]
)
def test_amounts_in_an_unknown_unit_have_no_order(empty, small, large):
    empty.write({"records/a.yml": f"x: {{v: '{small}'}}\ny: {{v: '{large}'}}\n"})
    empty.say("{{ assert y.v < x.v }}\n\n```table\nfrom: a\nsort: v\ncolumns: [v]\n```")
    assert empty.problems() == ["content/a.md:5 not-a-number", "content/a.md:9 mixed-sort"]


def test_thousands_are_in_doubt_beside_a_decimal_comma(empty):
    empty.write({"records/things.csv": "id;mass\na;4,9\nb;1,250\n"})
    assert empty.eval("b.mass") == "1,250"
    assert 'decimal: ","' in empty.run("eval", "b.mass * 2", status=1).err


@pytest.mark.parametrize(
    ("written", "settings", "problem"),
    [
        (">5", "", "records/things/t.yml:1 syntax"),
        (">=5", "", "records/things/t.yml:1 syntax"),
        ("{value: 2,517 TFLOPS}", "", "records/things/t.yml:1 syntax"),
        ("!urgent matter", "", "records/things/t.yml:1 syntax"),
        ("{{ t.y }}", "", "records/things/t.yml:1 syntax"),
        ("5 GB", "fields: {x: {unit: W}}", "records/things/t.yml:1 unit-mismatch"),
        ("soon", "fields: {x: {type: date}}", "records/things/t.yml:1 wrong-type"),
        ("null", "fields: {x: {required: true}}", "records/things/t.yml:1 required-field"),
        ("1", "fields:\n  x: {unit: furlong}", "site_config/collections/things.yml:2 bad-setting"),
        ("1", "fields:\n  x: {link: nowhere}", "site_config/collections/things.yml:2 bad-setting"),
        ("Model #5", "", "records/things/t.yml:1 syntax"),
        ("1500", "fields:\n  x: {show: kW}", "site_config/collections/things.yml:2 unit-mismatch"),
        (
            "[{mass: 1}, {mass: 2}]",
            "fields:\n  x: {fields: {mas: {unit: kg}}}",
            "site_config/collections/things.yml:2 near-miss-key",
        ),
        (
            "{a: 1}",
            "fields:\n  x.a: {unit: W}",
            "site_config/collections/things.yml:2 near-miss-key",
        ),
        ("1", "name_from: y", "site_config/collections/things.yml:1 unknown-field"),
        ("1", "index: [y]", "site_config/collections/things.yml:1 unknown-field"),
    ],
)
def test_a_misread_is_reported(empty, written, settings, problem):
    assert holding(empty, written, settings).problems() == [problem]


PREFIXES = st.sampled_from(
    ["", "n", "µ", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ei"]
)
FAMILIES = st.sampled_from(
    [("B", "b", "byte"), ("B/s", "bps", "b/h"), ("FLOPS", "FLOP/sec"), ("W", "J/h"), ("Hz", "T/s")]
)


@given(st.data(), FAMILIES, st.decimals(-(10**9), 10**9, places=6))
def test_conversion_round_trips(data, family, number):
    one, other = (
        parse_unit(data.draw(PREFIXES) + data.draw(st.sampled_from(family))) for _ in "ab"
    )
    assert one.dimension == other.dimension
    assert convert(convert(Fraction(number), one, other), other, one) == number
