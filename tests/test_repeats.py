"""Many diagnostics with one cause are reported once, and different mistakes stay apart."""

import pytest

ROWS = range(1, 41)
SETTINGS = "site_config/collections/p.yml"


def sheet(header, row):
    return {"records/p.csv": f"id,{header}\n" + "".join(f"r{n},{row(n)}\n" for n in ROWS)}


def counts(project):
    return [(f"{d['path']}:{d['line']} {d['code']}", d["count"]) for d in project.diagnostics()]


ONE_CAUSE = {
    "an unknown unit": (
        sheet("a", lambda n: f"{n}.5 zz") | {SETTINGS: "fields: {a: {unit: W}}"},
        "records/p.csv:2 wrong-type",
    ),
    "a unit of another kind": (
        sheet("a", lambda n: f"{n - 9} kg") | {SETTINGS: "fields: {a: {unit: W}}"},
        "records/p.csv:2 unit-mismatch",
    ),
    "a missing source": (sheet("a,source", lambda n: "1,gone"), "records/p.csv:2 unknown-source"),
    "a missing source in many files": (
        {f"records/p/r{n:02}.yml": "source: gone\n" for n in ROWS},
        "records/p/r01.yml:1 unknown-source",
    ),
    "a missing record in many notes": (
        {f"records/p/r{n:02}.yml": "notes: See [[gone]].\n" for n in ROWS},
        "records/p/r01.yml:1 unknown-record",
    ),
    "a formula that divides by zero": (
        sheet("a,b", lambda n: f"{n},0") | {SETTINGS: "fields: {c: {formula: a / b}}"},
        f"{SETTINGS}:1 division-by-zero",
    ),
    "a formula on text": (
        sheet("a", lambda n: f"{n} zz") | {SETTINGS: "fields: {c: {formula: a * 2}}"},
        f"{SETTINGS}:1 not-a-number",
    ),
    "a column of the index": (
        sheet("a", lambda n: f"{n} zz") | {SETTINGS: "index: [a * 2]"},
        f"{SETTINGS}:1 not-a-number",
    ),
    "a required field": (
        sheet("a", str) | {SETTINGS: "fields: {b: {required: true}}"},
        "records/p.csv:2 required-field",
    ),
    "a missing linked record": (
        sheet("a", lambda n: "gone") | {SETTINGS: "fields: {a: {link: p}}"},
        "records/p.csv:2 unknown-record",
    ),
    "a schema": (
        sheet("a", str)
        | {SETTINGS: "schema: s.json", "s.json": '{"properties": {"a": {"type": "boolean"}}}'},
        "records/p.csv:2 schema",
    ),
    "a column with no heading": (sheet("a", lambda n: f"1,{n}"), "records/p.csv:2 too-many-cells"),
}


@pytest.mark.parametrize(("files", "first"), ONE_CAUSE.values(), ids=ONE_CAUSE)
def test_one_cause_is_reported_once(project, files, first):
    assert counts(project.write(files)) == [(first, 40)]


def test_every_format_gives_the_count(project):
    project.write(sheet("a,source", lambda n: "1,gone"))
    message = 'there is no source "gone" (and 39 more like it)'
    text = project.run("check", status=1).err
    assert text.count("error[") == 1
    assert f"records/p.csv:2:6: error[unknown-source]: {message}" in text
    assert "also at records/p.csv:3, records/p.csv:4, records/p.csv:5, …" in text
    assert text.endswith("1 error, 0 warnings (and 39 repeats)\n")
    (annotation,) = project.run("check", "--format", "github", status=1).out.splitlines()
    assert message in annotation
    (entry,) = project.diagnostics()
    assert entry["message"] == message
    assert [one["line"] for one in entry["others"]] == list(range(3, 42))


def test_a_formula_names_each_record_in_the_order_of_the_file(project):
    files, _ = ONE_CAUSE["a formula that divides by zero"]
    (entry,) = project.write(files).diagnostics()
    assert "in p/r1 (and 39" in entry["message"]
    assert [one["message"].split("/")[-1] for one in entry["others"]] == [f"r{n}" for n in ROWS[1:]]


DIFFERENT = {
    "another unit": (
        sheet("a", lambda n: f"{n} {'yy' if n == 30 else 'zz'}")
        | {SETTINGS: "fields: {a: {unit: W}}"},
        [39, 1],
    ),
    "another column": (
        sheet("a,b", lambda n: f"{n} zz,{n} zz")
        | {SETTINGS: "fields: {a: {unit: W}, b: {unit: W}}"},
        [40, 40],
    ),
    "ids that differ in a number": (sheet("a,source", lambda n: f"1,s-{n % 2}"), [20, 20]),
    "two divisors in one formula": (
        sheet("a,b", lambda n: "0,0") | {SETTINGS: "fields: {c: {formula: 1 / a + 1 / b}}"},
        [40, 40],
    ),
    "one message in many files": ({f"records/p/r{n}.yml": "a: [" for n in ROWS}, [1] * 40),
    "twenty are few enough to list": (
        {f"records/p/r{n}.yml": "source: gone\n" for n in range(20)},
        [1] * 20,
    ),
}


@pytest.mark.parametrize(("files", "expected"), DIFFERENT.values(), ids=DIFFERENT)
def test_different_mistakes_stay_apart(project, files, expected):
    assert [count for _, count in counts(project.write(files))] == expected
