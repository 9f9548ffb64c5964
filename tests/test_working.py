"""A figure with its working: `{value: 450 GB/s, formula: 900 GB/s / 2}`."""

import json

import pytest

LINK = "value: 450 GB/s, formula: 900 GB/s / 2"


def write(empty, fact, snapshot=None):
    files = {
        "records/p.yml": f"x:\n  link: {{{fact}, source: guide}}\n  a: 1\n  b: 2\n",
        "records/sources.yml": "guide: {name: Guide}\n",
    }
    return empty.write(files | ({"snapshots/guide.txt": snapshot} if snapshot else {}))


def verdicts(project):
    rows = json.loads(project.run("verify", "--format", "json", status=None).out)
    return [(row["value"], row["verdict"], row.get("working")) for row in rows]


@pytest.mark.parametrize(
    ("value", "formula"),
    [
        ("450 GB/s", "900 GB/s / 2"),
        ("0.45 TB/s", "900 GB/s / 2"),
        ("333 W", "1000 W / 3"),
        ("0.33 kW", "1000 W / 3"),
        ("~330 W", "1000 W / 3"),
        ("330 W", "1000 W / 3"),
        ("2,500 W", "5033 W / 2"),
        (">300 W", "1000 W / 3"),
        ("1,333 W", "4000 W / 3"),
        ("3.3e2 W", "1000 W / 3"),
        ("2 W", "5 W / 2"),
        ("3 W", "5 W / 2"),
        ("-3 W", "2 W - 5 W"),
        ("0.0 W", "1 W / 30"),
        ("45%", "45 / 100"),
        ("up to 450 GB/s", "900 GB/s / 2"),
        ("about 330 W", "1000 W / 3"),
        ("€1.4 bn", "€4.2 bn / 3"),
        ("1.4 billion", "4.2 billion / 3"),
        ("$3.33", "$10 / 3"),
        ("1.3–2 W", "2.5–4 W / 2"),
        ("2.2 ± 0.2 W", "1.1 ± 0.1 W * 2"),
        ("1.5 h", "180 min / 2"),
        # The rest are notes.
        ("45%", "90 / 2"),
        ("1.4 billion", "2.8 / 2"),
        ("180", "C6H12O6"),
        ("450 GB/s", "2 x 450"),
        ("7", "a + b"),
        ("7", "x.a + x.b"),
        ("7", "see p. 3"),
        ("450 GB/s", "900/2"),
        ("0.45 TB/s", "900 / 2"),
        ("450 GB/s", "900 GB/s"),
        ("7", "2024-12"),
        ("7", "1 / 0"),
        ("7", "1 < 2"),
        ("7", "1 W + 2 kg"),
        ("7", "[1, 2]"),
        ("7", ""),
        ("n/d", "1 + 2"),
        ("water", "1 + 2"),
    ],
)
def test_a_right_working_or_a_note_passes(empty, value, formula):
    assert write(empty, f'value: "{value}", formula: "{formula}"').problems() == []


@pytest.mark.parametrize(
    ("value", "formula", "gives"),
    [
        ("451 GB/s", "900 GB/s / 2", "450 GB/s"),
        ("500 GB/s", "900 GB/s / 2", "450 GB/s"),
        ("0.46 TB/s", "900 GB/s / 2", "0.45 TB/s"),
        ("450 Gb/s", "900 GB/s / 2", "3,600 Gb/s"),
        ("333.34 W", "1000 W / 3", "333.33 W"),
        ("~340 W", "1000 W / 3", "333 W"),
        ("<300 W", "1000 W / 3", "333 W"),
        ("3 W", "2 W - 5 W", "-3 W"),
        ("0.00 W", "1 W / 30", "0.03 W"),
        ("€1.5 bn", "€4.2 bn / 3", "€1.4 bn"),
        ("1.5 billion", "4.2 billion / 3", "1,400,000,000"),
        ("4–9 W", "2.5–4 W * 2", "5–8 W"),
        ("46%", "45 / 100", "45%"),
        ("129", "8 * 16", "128"),
        ("-128", "8 * 16", "128"),
    ],
)
def test_a_wrong_working_is_a_warning(empty, value, formula, gives):
    (found,) = write(empty, f'value: "{value}", formula: {formula}').diagnostics()
    assert (found["severity"], found["code"]) == ("warning", "wrong-working")
    assert found["message"] == f"link is {value}, but {formula} gives {gives}"


def test_a_conflict_may_have_a_working(empty):
    write(empty, "value: 1 W, conflicts: [{value: 3 W, Formula: 4 W / 2}]")
    assert empty.problems() == ["records/p.yml:2 wrong-working"]


def test_a_decimal_comma_is_not_misread(empty):
    write(empty, "value: 3.000 W, formula: 1.500 W * 2")
    assert empty.write({"site_config/collections/p.yml": 'decimal: ","'}).problems() == []


@pytest.mark.parametrize(
    ("fact", "snapshot", "expected"),
    [
        (LINK, "Both ways: 900 GB/s.", [("900 GB/s", "found", "900 GB/s / 2")]),
        (LINK, "Both ways: 800 GB/s.", [("900 GB/s", "missing", "900 GB/s / 2")]),
        (LINK, "Each way: 450 GB/s.", [("450 GB/s", "found", None)]),
        (f"{LINK}, quote: ways 900 GB/s", "ways 900 GB/s", [("900 GB/s", "found", "900 GB/s / 2")]),
        (f"{LINK}, unchecked: A picture.", "None.", [("900 GB/s", "unchecked", "900 GB/s / 2")]),
        ("value: 451 GB/s, formula: 900 GB/s / 2", "900 GB/s", [("451 GB/s", "missing", None)]),
        ("value: 450 GB/s, formula: 900/2", "450 GB/s", [("450 GB/s", "found", None)]),
        ("value: 64, formula: 128 / 2", "It has 128 cores.", [("128", "weak", "128 / 2")]),
        (
            "value: 7 W, formula: 3 W + 4 W",
            "Fan: 3 W.",
            [("3 W", "found", "3 W + 4 W"), ("4 W", "missing", "3 W + 4 W")],
        ),
    ],
)
def test_verify_looks_for_the_inputs(empty, fact, snapshot, expected):
    assert verdicts(write(empty, fact, snapshot)) == expected


def test_a_missing_input_is_named(empty):
    said = write(empty, LINK, "Both ways: 800 GB/s.").run("verify", status=1)
    assert "900 GB/s (in the working of link) is not in the snapshot of guide" in said.err


def test_the_page_and_the_card_show_the_working_and_what_was_found(empty):
    write(empty, LINK, "Both ways: 900 GB/s.").say("{{ x.link }}").build("--strict")
    page = empty.page("records/p/x")
    assert "Formula 900 GB/s / 2" in page
    assert "Worked out from figures found in the source" in page
    assert '"notes":{"formula":"900 GB/s / 2"}' in empty.html("a")
    assert '"input":"900 GB/s"' in empty.html("a")
