import json

import pytest


def with_keys(project, common, rare):
    records = {"a": common, "b": common, "c": rare}
    return project.write({f"records/x/{name}.yml": f"{text}\n" for name, text in records.items()})


@pytest.mark.parametrize(
    ("common", "rare"),
    [
        ("bandwidth", "bandwith"),
        ("memory", "memroy"),
        ("vendor", "vender"),
        ("cores", "core"),
        ("memory_type", "MemoryType"),
        ("fp8_dense", "fp8_dnese"),
    ],
)
def test_a_slip_of_a_common_key(empty, common, rare):
    [warning] = with_keys(empty, f"{common}: 1", f"name: C\n{rare}: 1").diagnostics()
    assert (warning["code"], warning["path"]) == ("near-miss-key", "records/x/c.yml")
    assert warning["line"] == 2
    assert f'"{common}"' in warning["hint"]


@pytest.mark.parametrize(
    "pair",
    [
        *("fp8 fp4", "l2 l3", "min max", "weight height", "tflops pflops", "size_gb size_gib"),
        *("date data", "mode model", "input output", "a nodes", "a quota", "a tile", "int8 int16"),
    ],
)
def test_other_words_are_no_slips(empty, pair):
    common, rare = pair.split()
    assert with_keys(empty, f"{common}: 1", f"{rare}: 1").problems() == []


@pytest.mark.parametrize(
    ("common", "rare", "meant"),
    [
        ("a: 1", "sorce: x", "source"),
        ("a: 1", "stauts: draft", "status"),
        ("a: 1", "note: Long text.", "notes"),
        ("a: 1", "a: {valeu: 1, basis: Per chip.}", "value"),
        ("a: 1", "a: {value: 1, sorce: x}", "source"),
        ("a: 1", "a: {value: 1, conflict: [{value: 2}]}", "conflicts"),
        ("a: 1", "a: {value: 1, conflicts: [{value: 2, qoute: x}]}", "quote"),
        ("a: {b: {dense: 1}}", "a: {b: {dens: 1}}", "dense"),
        ("a: [{region: x}]", "a: [{region: x}, {regoin: y}]", "region"),
    ],
)
def test_slips_at_any_depth_and_of_keys_with_a_meaning(empty, common, rare, meant):
    [warning] = with_keys(empty, common, rare).diagnostics()
    assert warning["code"] == "near-miss-key"
    assert f'did you mean "{meant}"' in warning["hint"]


def test_a_key_that_is_declared_or_beside_its_like_is_meant(empty):
    assert with_keys(empty, "cores: 1", "cores: 1\ncore: big").problems() == []
    with_keys(empty, "cores: 1", "core: big")
    assert (
        empty.write({"site_config/collections/x.yml": "fields: {core: {label: Core}}"}).problems()
        == []
    )


def test_a_verified_record_needs_a_source_for_each_fact_that_has_a_value(project):
    record = "status: Verified\na: {value: 1, source: review}\nb: n/d\nc: n/a\nd:\n  e: 5 nm\n"
    project.write({"records/parts/p.yml": record})
    assert project.problems() == ["records/parts/p.yml:6 unsourced"]
    assert project.write({"records/parts/p.yml": record + "source: review\n"}).problems() == []


@pytest.mark.parametrize(
    "text",
    ["Seen. %s None.", "TODO: check", "By %(name)s.", "Lorem ipsum", "It has {} cores", "???"],
)
def test_a_placeholder_is_reported_at_its_line(empty, text):
    empty.write({"records/x/a.yml": f"notes: |\n  Fine.\n\n  {text}\n"})
    assert empty.problems() == ["records/x/a.yml:4 placeholder"]


@pytest.mark.parametrize(
    "text",
    [
        *("Use `%s` or `TODO`.", "```\nTODO\n```", "See https://example.org/?q=%s&TODO now."),
        *(
            "Up 5%since May, 7 %s.",
            "Read TODO.md",
            "Dates as %Y-%m-%d",
            "XXX = the hour",
            "Todo bien",
        ),
    ],
)
def test_code_urls_and_ordinary_text_hold_no_placeholder(empty, text):
    assert empty.write({"records/x/a.json": json.dumps({"notes": text})}).problems() == []


def test_placeholders_in_facts_and_evidence_but_not_in_quotes(empty):
    record = "a: [x, TBD]\nb:\n  value: 1\n  quote: TODO\n  basis: FIXME\n"
    empty.write({"records/x/a.yml": record})
    assert empty.problems() == ["records/x/a.yml:1 placeholder", "records/x/a.yml:5 placeholder"]


def test_a_bibliographys_own_fields_are_no_slips(empty):
    empty.write({"records/sources.bib": "@misc{a, title={A}, note={Seen}}\n@misc{b, title={B}}\n"})
    assert empty.problems() == []
