"""Ranges, money, temperatures and years on a chart's axes."""

import pytest

from test_chart_series import marks, reading, rows, specs
from test_charts import chart, words


def whiskers(spec, key):
    """The two ends of each whisker along one axis. Every whisker is followed by its two caps."""
    lines = [line for _, found in marks(spec, "rule") for line in found[::3]]
    along = (line for line in lines if line[key] != line[f"{key}2"])
    return [(reading(spec, key, line[key]), reading(spec, key, line[f"{key}2"])) for line in along]


def axis(project, key):
    spec = specs(project)[0]
    (title,) = next(one["title"] for one in spec["axes"] if one["scale"] == key)
    return title, next(one["range"] for one in spec["scales"] if one["name"] == f"{key}_text")


@pytest.mark.parametrize(("kind", "key"), [("bar", "x"), ("line", "y"), ("scatter", "y")])
def test_a_range_has_a_whisker_and_a_bound_has_none(empty, kind, key):
    rows(empty, "x,y", "1,2.5–9 W", "2,1.1 ± 0.1 W", "3,3000–4000 mW", "4,>5 W", "5,2 W")
    spec = specs(chart(empty, f"kind: {kind}", "from: r", "x: x", "y: y"))[0]
    assert whiskers(spec, key) == [(2.5, 9), (1, 1.2), (3, 4)]
    assert float(axis(empty, key)[1][-1]) >= 9
    assert words(empty)


def test_a_point_has_a_whisker_each_way(empty):
    rows(empty, "x,y", "1–3 kg,2–8 W", "9 kg,20 W")
    spec = specs(chart(empty, "kind: scatter", "from: r", "x: x", "y: y"))[0]
    assert (whiskers(spec, "x"), whiskers(spec, "y")) == ([(1, 3)], [(2, 8)])


def test_a_stack_has_the_whisker_of_its_total(empty):
    rows(empty, "a,b", "1–3 W,10–20 W", "-5 W,10–20 W")
    chart(empty, "kind: bar", "from: r", "y: [a, b]", "stack: true")
    assert whiskers(specs(empty)[0], "x") == [(11, 23)]
    assert "| 10–20 W | 11–23 W |" in empty.export()


def test_the_whiskers_of_a_roofline_stay_inside_it(empty):
    rows(empty, "peak,bandwidth", "1–900 TFLOPS,2 TB/s")
    chart(empty, "kind: roofline", "from: r", "peak: peak", "bandwidth: bandwidth")
    spec = specs(empty)[0]
    ((_, lines),) = marks(spec, "rule")
    assert len(lines) == 6
    for line in lines[::3]:
        assert 0 <= line["x"] <= line["x2"] <= spec["width"]
        assert 0 <= line["y2"] <= line["y"] <= spec["height"]


@pytest.mark.parametrize(
    ("values", "title", "ticks"),
    [
        (["EUR 4.2 bn", "€350 million"], "Y (bn EUR)", ["0", "1", "2", "3", "4", "5"]),
        (["$25000000", "$4000000"], "Y (million $)", ["0", "5", "10", "15", "20", "25"]),
        (["85 EUR/MWh", "20 EUR/MWh"], "Y (EUR/MWh)", ["0", "20", "40", "60", "80", "100"]),
        (["1.4 billion", "39 million"], "Y (billion)", ["0", "0.5", "1", "1.5"]),
        (["-5 °C", "68 °F", "283.15 K"], "Y (°C)", ["−5", "0", "5", "10", "15", "20"]),
    ],
)
def test_an_axis_names_its_unit_and_has_short_ticks(empty, values, title, ticks):
    rows(empty, "x,y", *(f"{at},{value}" for at, value in enumerate(values)))
    assert axis(chart(empty, "kind: line", "from: r", "x: x", "y: y"), "y") == (title, ticks)


@pytest.mark.parametrize("value", ["20 °C", "0–4 W"])
def test_what_has_no_logarithm_is_refused(empty, value):
    chart(rows(empty, "y", value), "kind: bar", "from: r", "y: y", "log: y")
    assert empty.problems() == ["content/a.md:8 bad-block"]


def test_large_sums_are_counted_in_millions(empty):
    rows(empty, "x,y", "a,15000000", "a,4000000")
    chart(empty, "kind: bar", "from: r", "group: x", "y: {label: People, value: sum(rows.y)}")
    assert axis(empty, "x") == ("People (million)", ["0", "5", "10", "15", "20"])


def test_years_have_no_separator_on_an_axis_that_starts_at_zero(empty):
    chart(rows(empty, "year,y", "900,1", "2020,2"), "kind: line", "from: r", "x: year", "y: y")
    assert "2000" in axis(empty, "x")[1]


@pytest.mark.parametrize("labels", [["18–24", "25–34", "65+"], ["30 days", "1 day", "7 days"]])
def test_labels_that_look_like_amounts_stay_labels(empty, labels):
    rows(empty, "x,y", *(f"{label},1" for label in labels))
    assert axis(chart(empty, "kind: line", "from: r", "x: x", "y: y"), "x") == ("X", labels)
    chart(empty, "kind: line", "from: r", "x: x", "y: y", "series: y")
    assert axis(empty, "x")[0] == ("X" if "65+" in labels else "X (days)")
