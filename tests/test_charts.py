import json
import re
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from sourcebook.blocks.chart import drawing as chart_drawing
from sourcebook.blocks.chart.labels import FONT_SIZE, width_of
from support import assert_sound

CHIPS = """\
a: {name: Ash, peak: 100 TFLOPS, bandwidth: 500 GB/s}
b: {name: Box, peak: 0.6 PFLOPS, bandwidth: 2 TB/s}
"""


def chart(project, *lines):
    """The fence is on line 5, and its settings start on line 6."""
    return project.say("\n".join(["```chart", *lines, "```"]))


def drawings(project):
    """The wide and the narrow picture of each chart."""
    return re.findall(r'<svg [^>]*role="img".*?</svg>', project.build().html("a"), re.S)


def labels(svg):
    """Each text with its position."""
    found = []
    for text in ElementTree.fromstring(svg).findall(".//{*}text"):
        x, y = re.search(r"translate\((.*?),(.*?)\)", text.get("transform")).groups()
        found.append((" ".join(text.itertext()), float(x), float(y)))
    return found


def words(project):
    return [text for text, _, _ in labels(drawings(project)[0])]


def test_a_chart_brings_its_data_its_sources_and_what_it_left_out(project):
    text = chart(project, "kind: bar", "from: pumps", "y: power", "caption: Power").export()
    assert "Figure 1. Power" in text
    assert "| Alder | 900 W | | Birch | 1.5 kW† |" in text
    assert "Left out: Cedar (Power: n/d)." in text
    assert "Sources: D01, D02, N01" in text


def pdf_text(project):
    project.run("export", "content/a.md", "--to", "pdf", "-o", "out.pdf")
    pages = PdfReader(project.root / "out.pdf").pages
    return " ".join(" ".join(page.extract_text() for page in pages).replace("\u2060", "").split())


def test_data_false_takes_only_the_table_out_of_the_pdf(project):
    lines = ["kind: scatter", "from: pumps", "x: size.mass", "y: power"]
    markdown = chart(project, *lines).markdown()
    assert "18 kg" in pdf_text(project)
    text = pdf_text(chart(project, *lines, "data: false"))
    assert "18 kg" not in text
    for kept in ("Left out: Cedar", "Also given: 1.4 kW", "is a draft", "Alder data sheet"):
        assert kept in text
    assert project.markdown() == markdown
    assert "18 kg" in project.build().page("a")


def test_mixed_units_share_one_axis(project):
    (svg, _) = drawings(chart(project, "kind: bar", "from: pumps", "y: power"))
    assert {"Power (kW)", "900 W", "1.5 kW", "Alder"} <= {text for text, _, _ in labels(svg)}
    alder, birch = map(float, re.findall(r'd="M0,[\d.]+h([\d.]+)v18', svg))
    assert alder / birch == pytest.approx(900 / 1500, rel=0.001)


def test_years_and_months_stand_on_one_axis(project):
    found = words(chart(project, "kind: line", "from: pumps", "x: launched", "y: stages"))
    assert {"2020", "2024", "Launched", "Alder", "Birch"} <= set(found)


def test_an_expression_takes_a_label(project):
    y = "y: {label: Per stage, value: 'power / stages | to(\"W\")'}"
    chart(project, "kind: scatter", "from: pumps", "x: size.mass", y, "log: [y]")
    assert "Per stage (W, log scale)" in words(project)
    assert "| Birch | 18 kg | 375 W† |" in project.export()


def test_rows_of_one_record_are_drawn_without_its_name(empty):
    empty.write({"records/r/a.yml": "runs: [{size: 1, time: 4 ms}, {size: 2, time: n/a}]"})
    text = chart(empty, "kind: line", "from: a.runs", "x: size", "y: time").export()
    assert "| Size | Time | | 1 | 4 ms | Left out: a, 2 (Time: n/a)." in text


def test_a_roofline_gives_ridge_points_and_tells_roofs_apart_without_colour(empty):
    empty.write({"records/chips.yml": CHIPS})
    chart(empty, "kind: roofline", "from: chips", "peak: peak", "bandwidth: bandwidth")
    assert "| 200 FLOP/B | | Box | 0.6 PFLOPS | 2 TB/s | 300 FLOP/B |" in empty.export()
    assert {"Ash", "Box", "Arithmetic intensity (FLOP/B, log scale)"} <= set(words(empty))
    roofs = re.findall(r'<path d="M0,[^"L]*L[^"L]*L[^"]*"([^>]*)>', drawings(empty)[0])
    assert ["dasharray" in roof for roof in roofs] == [False, True]


def test_drawings_come_in_two_widths_and_repeat_exactly(project):
    wide, narrow = drawings(chart(project, "kind: bar", "from: pumps", "y: stages"))
    widths = [
        float(ElementTree.fromstring(svg).get("viewBox").split()[2]) for svg in (wide, narrow)
    ]
    assert widths == pytest.approx([665, 335], abs=10)
    assert_sound(project.site)
    chart_drawing._svg.cache_clear()
    assert drawings(project) == [wide, narrow]


def test_labels_of_close_points_do_not_collide(empty):
    rows = "".join(f"Point {at},{100 + at % 4},{100 + at // 4}\n" for at in range(12))
    empty.write({"records/r.csv": f"name,x,y\nFar,1,1\n{rows}"})
    svg, _ = drawings(chart(empty, "kind: scatter", "from: r", "x: x", "y: y"))
    named = [one for one in labels(svg) if one[0].startswith("Point")]
    assert len(named) > 1
    for (text, x, y), (_, other_x, other_y) in combinations(named, 2):
        assert abs(x - other_x) >= width_of(text) * 0.9 or abs(y - other_y) >= FONT_SIZE - 2


def test_every_category_on_a_line_is_named(empty):
    names = [f"Generation number {at}" for at in range(6)]
    empty.write({"records/r.csv": "name,y\n" + "".join(f"{name},1\n" for name in names)})
    svg, _ = drawings(chart(empty, "kind: line", "from: r", "x: name", "y: y"))
    assert set(names) <= {text for text, _, _ in labels(svg)}
    assert 'opacity="0"' not in svg


@pytest.mark.parametrize("name", ["a.b[0]", "<b>&amp;\"'", "datum.x+1", "{signal: 1}", "\\"])
def test_names_and_keys_stay_text(empty, name):
    empty.write({"records/r.json": json.dumps([{"id": "a", "name": name, f"k{name}": 1}])})
    chart(empty, "kind: bar", "from: r", f"y: {json.dumps(f'k{name}')}")
    assert {name, f"K{name}"} <= set(words(empty))


@pytest.mark.parametrize(
    ("value", "log", "code", "said"),
    [
        ("3 kg", "[]", "unit-mismatch", "W and kg do not fit"),
        ("high", "[]", "not-a-number", '"high" cannot stand on an axis'),
        ("[1 W, 2 W]", "[]", "not-a-number", "the list"),
        ("03/04/2026", "[]", "ambiguous-value", "two ways"),
        ("0 W", "[y]", "bad-block", "logarithmic"),
        ("-1 W", "y", "bad-block", "logarithmic"),
    ],
)
def test_a_value_that_cannot_be_drawn_is_traced_to_its_record(empty, value, log, code, said):
    empty.write({"records/r.yml": f"a: {{x: 1, y: 2 W}}\nb: {{x: 2, y: {value}}}\n"})
    (found,) = chart(empty, "kind: scatter", "from: r", "x: x", "y: y", f"log: {log}").diagnostics()
    assert (found["path"], found["line"], found["code"]) == ("content/a.md", 9, code)
    assert found["message"].startswith("b (records/r.yml:2): ")
    assert said in found["message"]


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        (["kind: pie", "y: power"], "7 bad-setting"),
        (["kind: line", "y: power"], "7 bad-block"),
        (["kind: bar", "y: power", "peak: power"], "9 bad-block"),
        (["kind: bar", "y: power", "log: x"], "9 bad-block"),
        (["kind: bar", "y: powr"], "8 unknown-field"),
        (["kind: bar", "y:", "  - power", "  - size.mass"], "10 unit-mismatch"),
        (["kind: bar", "y: noise"], "6 empty-block"),
        (["kind: line", "x: launched", "y: power", "log: x"], "8 bad-block"),
        (["kind: roofline", "peak: power / stages", "bandwidth: power"], "8 unit-mismatch"),
        (["kind: roofline", "peak: 1 TFLOPS", "bandwidth: power"], "9 unit-mismatch"),
    ],
)
def test_a_faulty_chart_is_reported_at_its_line(project, lines, problem):
    assert chart(project, "from: pumps", *lines).problems() == [f"content/a.md:{problem}"]


def test_without_the_extra_the_hint_says_how_to_install_it(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    (found,) = chart(project, "kind: bar", "from: pumps", "y: power").diagnostics()
    assert (found["code"], found["line"]) == ("missing-extra", 5)
    assert "pip install vl-convert-python" in found["hint"]


_NUMBERS = st.builds("{}e{}".format, st.integers(-9999, 9999), st.integers(-30, 30))
_DATES = st.builds(lambda day, cut: day.isoformat()[:cut], st.dates(), st.sampled_from([7, 10]))


@given(st.lists(_NUMBERS, min_size=1, max_size=4) | st.lists(_DATES, min_size=1, max_size=4))
def test_any_numbers_or_dates_fall_inside_the_plot(empty, values):
    rows = "".join(f"r{at},{value},{value}\n" for at, value in enumerate(values))
    empty.write({"records/r.csv": f"name,x,y\n{rows}"})
    chart(empty, "kind: scatter", "from: r", "x: x", "y: y")
    plots = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chart_drawing, "_svg", lambda spec, _: plots.append(json.loads(spec)) or "")
        empty.markdown()
    markers = plots[0]["data"][0]["values"]
    assert len(markers) == len(values)
    for marker in markers:
        assert 0 <= marker["x"] <= plots[0]["width"]
        assert 0 <= marker["y"] <= plots[0]["height"]
