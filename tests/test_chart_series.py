"""Charts from long data: `series`, `stack`, `group` and `limit`."""

import json
import random
import re
from collections import defaultdict
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from sourcebook.blocks.chart import drawing
from test_charts import chart, drawings, pdf_text, words

OUTPUT = """\
id,country,year,twh
a,Sudland,2020,30
b,Sudland,2010,40
c,Norland,2010,100
d,Norland,2020,200
"""
LINES = ["kind: line", "from: r", "x: year", "y: twh"]
BARS = ["kind: bar", "from: r", "x: year", "y: twh", "series: country"]
STACK = [*BARS, "stack: true"]


@pytest.fixture
def output(empty):
    return empty.write({"records/r.csv": OUTPUT})


def rows(project, header, *lines):
    numbered = "".join(f"r{at:03},{line}\n" for at, line in enumerate(lines))
    return project.write({"records/r.csv": f"id,{header}\n{numbered}"})


def specs(project):
    """What Vega is given for the wide and the narrow drawing. This is quicker than drawing."""
    found = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drawing, "_svg", lambda spec, _: found.append(json.loads(spec)) or "")
        project.markdown()
    return found[:2]


def marks(spec, kind):
    """The colour and the rows of each mark of that kind, without those of the legend."""
    found = []
    for mark, data in zip(spec["marks"], spec["data"], strict=True):
        is_leader = mark["encode"]["enter"].get("strokeWidth") == {"value": 0.75}
        if (
            mark["type"] == kind
            and not is_leader
            and data["values"]
            and data["values"][0]["y"] >= 0
        ):
            paint = mark["encode"]["enter"]["fill" if kind == "rect" else "stroke"]
            found.append((paint["value"], data["values"]))
    return found


def texts(spec):
    return [row["text"] for data in spec["data"] for row in data["values"] if "text" in row]


def reading(spec, key, pixels):
    """The number at a position, read off the axis by its first and last tick."""
    scale, ticks = (one for one in spec["scales"] if one["name"].startswith(key))
    (start, *_, end), (low, *_, high) = ticks["domain"], ticks["range"]
    low, high = (float(one.replace("−", "-").replace(",", "")) for one in (low, high))
    share = (pixels - scale["range"][0]) / (scale["range"][1] - scale["range"][0])
    return round(low + (share - start) / (end - start) * (high - low), 1)


def spans(project):
    """For each series, where each of its bars starts and ends."""
    spec = specs(project)[0]
    return [
        [(reading(spec, "x", bar["x"]), reading(spec, "x", bar["x2"])) for bar in bars]
        for _, bars in marks(spec, "rect")
    ]


def test_each_series_is_a_line_and_a_column(output):
    spec = specs(chart(output, *LINES, "series: country"))[0]
    lines = [
        [(reading(spec, "x", one["x"]), reading(spec, "y", one["y"])) for one in points]
        for _, points in marks(spec, "line")
    ]
    assert lines == [[(2010, 40), (2020, 30)], [(2010, 100), (2020, 200)]]
    assert texts(spec) == ["Sudland", "Norland"]
    table = "| 2010 | 40 | 100 | | 2020 | 30 | 200 |"
    assert f"| Year | Twh: Sudland | Twh: Norland | {table}" in output.export()
    assert table in output.build("--strict").page("a")
    assert "2010 40 100 2020 30 200" in pdf_text(output)


def test_evidence_of_a_key_survives_when_its_rows_become_one_cell(project):
    project.write(
        {
            "records/r.yml": """\
a: {country: N, year: 2010, twh: 1}
b: {country: S, year: {value: 2010, conflicts: [{value: 2011, source: review}]}, twh: 2}
c: {country: N, year: 2020, twh: {value: 3, source: alder-sheet}}
d: {country: {value: S, source: birch-sheet}, year: 2020, twh: 4}
"""
        }
    )
    text = chart(project, *LINES, "series: country").export()
    assert "| 2010† | 1 | 2 |" in text
    assert "Also given: 2011" in text
    assert "Sources: D01, D02, N01" in text


def test_series_that_share_no_x_keep_their_names_in_the_table(empty):
    rows(empty, "name,maker,mass,power", "Ash,P,9,5", "Box,Q,2,6", "Elm,P,3,7")
    chart(empty, "kind: scatter", "from: r", "x: mass", "y: power", "series: maker")
    assert "| Name | Mass | Maker | Power | | Ash | 9 | P | 5 |" in empty.export()
    assert texts(specs(empty)[0]) == ["Ash", "Elm", "Box", "P", "Q"]


def test_a_month_that_the_first_series_lacks_keeps_its_position(empty):
    rows(empty, "country,year,twh", "A,Jan,1", "A,Mar,3", "B,Jan,4", "B,Feb,5", "B,Mar,6")
    text = chart(empty, *LINES, "series: country").export()
    assert re.findall(r"Jan|Feb|Mar", text) == ["Jan", "Feb", "Mar"]


def test_years_as_series_ascend_unless_sorted(output):
    lines = ["kind: bar", "from: r", "x: country", "y: twh", "series: year"]
    assert texts(specs(chart(output, *lines))[0])[-2:] == ["2010", "2020"]
    assert texts(specs(chart(output, *lines, "sort: -year"))[0])[-2:] == ["2020", "2010"]


def test_two_points_at_one_x_name_the_key_that_splits_them(output):
    (found,) = chart(output, *LINES).diagnostics()
    assert (found["severity"], found["line"]) == ("warning", 8)
    assert "40 (records/r.csv:3) and 100 (records/r.csv:4) at 2010" in found["message"]
    assert "`series: country`" in found["hint"]


@pytest.mark.parametrize(
    ("kind", "y", "points", "warns"),
    [
        ("line", "a", ["1,5,", "1,6,"], True),
        ("line", "a", ["1 kW,5,", "1000 W,6,", "2 kW,9,"], True),
        ("line", "a", ["2024,5,", "2024-01,6,"], True),
        ("line", "a", ["Jan,5,", "Jan,6,"], True),
        ("line", "[a, b]", ["1,5,1", "1,5,2"], True),
        ("scatter", "a", ["1,5,", "1,6,"], False),
        ("bar", "a", ["1,5,", "1,6,"], False),
        ("line", "a", ["1,5,", "1,5,", "2,6,"], False),
        ("line", "a", ["1,5,", "1,n/d,", "2,6,"], False),
        ("line", "[a, b]", ["1,5,", "1,,6", "2,7,8"], False),
        ("line", "a", ["0,5,", "10,5,", "10,8,", "20,8,"], False),  # Steps.
    ],
)
def test_a_repeated_x_is_a_warning_only_where_the_line_is_wrong(empty, kind, y, points, warns):
    chart(rows(empty, "x,a,b", *points), f"kind: {kind}", "from: r", "x: x", f"y: {y}")
    assert empty.problems() == ["content/a.md:8 bad-block"] * warns


def test_a_repeat_inside_a_series_loses_no_row(output):
    output.write({"records/r.csv": OUTPUT + "e,Norland,2020,7\n"})
    (found,) = chart(output, *LINES, "series: country").diagnostics()
    assert found["severity"] == "warning"
    assert "at 2020 in Norland" in found["message"]
    assert "| 2020 | Norland | 200 | | e | 2020 | Norland | 7 |" in output.export()


@pytest.mark.parametrize("lines", [BARS, STACK])
def test_two_rows_for_one_bar_are_an_error_until_they_are_grouped(output, lines):
    output.write({"records/r.csv": OUTPUT + "e,Norland,2020,7\n"})
    (found,) = chart(output, *lines).diagnostics()
    assert (found["severity"], found["line"]) == ("error", 9)
    assert "200 (records/r.csv:5) and 7 (records/r.csv:6)" in found["message"]
    summed = [line.replace("y: twh", "y: sum(rows.twh)") for line in lines]
    assert "| 2020 | 30 | 207 |" in chart(output, *summed, "group: year").export()


def test_bars_of_a_series_stand_side_by_side(output):
    assert spans(chart(output, *BARS)) == [[(0, 40), (0, 30)], [(0, 100), (0, 200)]]
    tops = sorted(bar["y"] for _, bars in marks(specs(output)[0], "rect") for bar in bars)
    assert min(b - a for a, b in pairwise(tops)) >= 18


def test_a_stack_adds_its_parts_and_has_a_total(output):
    assert spans(chart(output, *STACK)) == [[(0, 40), (0, 30)], [(40, 140), (30, 230)]]
    assert "Total | | 2010 | 40 | 100 | 140 | | 2020 | 30 | 200 | 230 |" in output.export()
    assert {"140", "230", "Sudland", "Norland"} <= set(words(output))


def test_a_stack_converts_units_and_puts_negative_parts_left_of_zero(empty):
    rows(empty, "a,b,c,d,e", "2 kW,-500 W,0,1500 W,-1 kW")
    chart(empty, "kind: bar", "from: r", "y: [a, b, c, d, e]", "stack: true")
    assert spans(empty) == [[(0, 2)], [(-0.5, 0)], [(2, 3.5)], [(-1.5, -0.5)]]
    assert "| -1 kW | 2 kW |" in empty.export()


def test_a_gap_in_a_stack_is_never_taken_for_zero(empty):
    known = ["A,2001,1", "A,2002,2", "A,2003,3", "A,2004,4", "B,2001,5"]
    chart(rows(empty, "country,year,twh", *known, "B,2002,n/d", "B,2003,n/a"), *STACK)
    text = empty.export()
    assert "| 2002 | 2 | n/d | n/d | | 2003 | 3 | n/a | 3 | | 2004 | 4 | | 4 |" in text
    assert "Left out: 2002 (B: n/d), 2003 (B: n/a), 2004 (B: no data)." in text
    assert texts(specs(empty)[0])[1:8:2] == ["6", "2 + n/d", "3", "4"]


def test_a_run_of_gaps_is_named_once_and_a_total_keeps_its_decimals(empty):
    gaps = [f"{year},,,1" for year in range(2001, 2009)]
    rows(empty, "year,a,b,c", "2000,,,", *gaps, "2009,133.58,430.9,0.04")
    text = chart(empty, "kind: bar", "from: r", "x: year", "y: [a, b, c]", "stack: true").export()
    assert "| 2009 | 133.58 | 430.9 | 0.04 | 564.52 |" in text
    assert text.endswith("r000 (A: n/d; B: n/d; C: n/d), 2001 to 2008 (A, B: n/d).")


def test_years_out_of_order_make_no_run(empty):
    rows(empty, "year,a,b", "2001,,1", "2009,,2", "2003,,3", "2002,1,4")
    chart(empty, "kind: bar", "from: r", "x: year", "y: [a, b]", "stack: true")
    assert "2001 (A: n/d), 2009 (A: n/d), 2003 (A: n/d)." in empty.export()


def test_a_condition_as_series_is_named_in_the_legend(output):
    lines = ["kind: bar", "from: r", "group: country", "y: sum(rows.twh)"]
    chart(output, *lines, "series: {label: Recent, value: year > 2015}")
    assert texts(specs(output)[0])[-2:] == ["Recent: yes", "Recent: no"]
    chart(output, *lines, "series: sum(rows.twh) > 100")
    assert spans(output) == [[(0, 70)], [(0, 300)]]


def test_rows_with_no_value_for_the_series_are_a_series_of_their_own(empty):
    rows(empty, "country,year,twh", "A,2001,1", ",2001,2")
    assert "| 2001 | 1 | 2 | 3 |" in chart(empty, *STACK).export()


@pytest.mark.parametrize(
    ("header", "values", "problems"),
    [
        ("a,b", "1 W,2 kg", ["unit-mismatch"]),
        ("a,b", "1 W,2", ["unit-mismatch"]),
        ("a,b", "$1,€2", ["unit-mismatch"]),
        ("a,b", "20 °C,5 K", ["unit-mismatch"]),
        ("Coal (kW),Gas (MW)", "1,2", ["unit-mismatch"]),
        ("Coal (kW),Emissions (MtCO2)", "1,2", ["unit-mismatch"]),
        ("Sales (EU),Sales (Asia)", "1,2", []),
    ],
)
def test_parts_in_different_units_do_not_stack(empty, header, values, problems):
    y = json.dumps([{"value": key, "label": "Part"} for key in header.split(",")])
    chart(rows(empty, header, values), "kind: bar", "from: r", f"y: {y}", "stack: true")
    assert [one["code"] for one in empty.diagnostics()] == problems


def test_a_unit_in_all_the_headings_titles_the_axis(empty):
    rows(empty, "Coal (TWh),Gas (TWh)", "1,2")
    chart(empty, "kind: bar", "from: r", "y: [Coal (TWh), Gas (TWh)]", "stack: true")
    assert specs(empty)[0]["axes"][0]["title"] == ["TWh"]
    assert "| Total (TWh) |" in empty.export()


def test_groups_are_named_by_their_keys(output):
    lines = ["kind: bar", "from: r", "y: {label: Sum, value: sum(rows.twh)}"]
    text = chart(output, *lines, "group: country", "sort: -Sum", "limit: 1").export()
    assert text.endswith("| Country | Sum | | Norland | 300 |")
    text = chart(output, *lines, "group: [country, year]").export()
    assert "| Country, Year | Sum | | Sudland, 2020 | 30 |" in text


@pytest.mark.parametrize("group", ["", "group: year", "group: [year, country]"])
def test_a_limit_keeps_whole_stacks(output, group):
    text = chart(output, *STACK, group, "sort: -year", "limit: 1").export()
    assert text.endswith("Total | | 2020 | 30 | 200 | 230 |")


@pytest.mark.parametrize("seed", range(4))
def test_stacks_of_groups_agree_with_plain_sums(empty, seed):
    choose = random.Random(seed)
    data = [
        (choose.choice("ABC"), choose.randint(2001, 2004), choose.randint(-9, 9)) for _ in range(25)
    ]
    sums = defaultdict(int)
    for country, year, twh in data:
        sums[year, country] += twh
    rows(empty, "country,year,twh", *(",".join(map(str, row)) for row in data))
    chart(
        empty,
        "kind: bar",
        "from: r",
        "group: year",
        "series: country",
        "y: sum(rows.twh)",
        "stack: true",
    )
    expected = []
    for year in sorted({year for year, _ in sums}):
        parts = [twh for (own, _), twh in sums.items() if own == year]
        expected += [(sum(p for p in parts if p < 0), sum(p for p in parts if p > 0))] * any(parts)
    spec, ends = specs(empty)[0], defaultdict(lambda: [0])
    for bar in (bar for _, bars in marks(spec, "rect") for bar in bars):
        ends[bar["y"]] += [reading(spec, "x", bar["x"]), reading(spec, "x", bar["x2"])]
    assert [(min(ends[y]), max(ends[y])) for y in sorted(ends)] == expected


def test_ten_series_have_ten_colours_and_eleven_are_refused(empty):
    lines = [f"C{at},2001,1" for at in range(11)]
    for spec in specs(chart(rows(empty, "country,year,twh", *lines[:10]), *STACK)):
        assert len({colour for colour, _ in marks(spec, "rect")}) == 10
    (found,) = rows(empty, "country,year,twh", *lines).diagnostics()
    assert (found["code"], found["line"]) == ("limit", 10)
    assert "11 series" in found["message"]


def test_the_names_of_series_stay_text(empty):
    names = ["<b>&amp;\"'", "datum.x+1", "*a* [[b]] {{ c }}"]
    data = [
        {"id": f"r{at}", "country": one, "year": 2001, "twh": 1} for at, one in enumerate(names)
    ]
    svg, _ = drawings(chart(empty.write({"records/r.json": json.dumps(data)}), *STACK))
    assert set(names) <= set(ElementTree.fromstring(svg).itertext())
    assert all(name in empty.export() for name in names)


def test_without_its_table_a_bar_marks_a_disputed_value(project):
    chart(project, "kind: bar", "from: pumps", "y: power", "data: false")
    assert "1.5 kW†" in texts(specs(project)[0])


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        (["kind: roofline", "peak: twh", "bandwidth: twh", "series: country"], "10 bad-block"),
        (["kind: line", "x: year", "y: twh", "stack: true"], "10 bad-block"),
        (["kind: bar", "y: twh", "stack: true"], "9 bad-block"),
        (["kind: bar", "y: [twh, year]", "series: country"], "9 bad-block"),
        (["kind: bar", "y: [twh, year]", "stack: true", "log: y"], "10 bad-block"),
        (["kind: bar", "y: twh", "series: contry"], "9 unknown-field"),
        (["kind: bar", "y: twh", "series: '[country, year]'"], "9 bad-block"),
        (["kind: bar", "y: sum(rows.twh)", "group: year", "series: contry"], "10 unknown-field"),
        (["kind: bar", f"y: {['twh'] * 11}", "stack: true"], "8 limit"),
    ],
)
def test_a_faulty_series_or_stack_is_reported_at_its_line(output, lines, problem):
    assert chart(output, "from: r", *lines).problems() == [f"content/a.md:{problem}"]
