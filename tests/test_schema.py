import json

import pytest

from reading import workbook
from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.base.settings import load_settings
from sourcebook.records.loading import RecordLoader

SETTINGS = "site_config/collections/parts.yml"
CORES = {"type": "integer", "minimum": 1}
PART = {"properties": {"cores": CORES, "sold": {"type": "string"}}}


def with_schema(project, schema, records=None):
    files = {SETTINGS: "title: Parts\nschema: schemas/part.json\n"}
    files["schemas/part.json"] = schema if isinstance(schema, str) else json.dumps(schema, indent=1)
    return project.write(files | (records or {"records/parts/p.yml": "name: P\ncores: 0\n"}))


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("parts.yml", "a: {cores: 2, sold: 2026-01-02}\nb:\n  cores: '2'\nc:\n", 3),
        ("parts.json", '[{"id": "a", "cores": 2},\n{"id": "b",\n"cores": 1.5}]', 3),
        ("parts.toml", "[a]\ncores = 2\nsold = 2026-01-02\n[b]\ncores = 0\n", 5),
        ("parts.csv", "id,cores,sold\na,2,007\nb,,\nc,many,\n", 4),
        ("parts.xlsx", workbook([["id", "cores"], ["a", 2], ["b", 0]]), 3),
        ("parts/p.md", "---\nname: P\ncores: 0\n---\nBody", 3),
    ],
    ids=["yaml", "json", "toml", "csv", "xlsx", "markdown"],
)
def test_the_schema_sees_each_formats_types(empty, name, content, line):
    with_schema(empty, PART, {f"records/{name}": content})
    assert empty.problems() == [f"records/{name}:{line} schema"]


def test_each_failure_has_its_own_line(empty):
    sales = {"properties": {"2025": {"items": CORES}}}
    schema = {"required": ["id"], "properties": {"sales": sales}, "additionalProperties": False}
    record = "sales:\n  2025:\n    - 1\n    - 0\ncolour: red\nshape: round\n"
    with_schema(empty, schema, {"records/parts/p.yml": record})
    assert sorted(empty.problems()) == [f"records/parts/p.yml:{at} schema" for at in (1, 4, 5, 6)]


def test_a_schema_may_describe_the_whole_list(empty):
    records = {"records/parts.yml": "- {id: a, cores: 1}\n- {id: b, cores: 0}\n"}
    with_schema(empty, {"type": "array", "items": PART}, records)
    assert empty.problems() == ["records/parts.yml:2 schema"]


@pytest.mark.parametrize("more", [{}, {"$id": "https://example.invalid/schemas/part.json"}])
def test_a_reference_may_name_a_file_of_the_project(empty, more):
    with_schema(empty, {"properties": {"cores": {"$ref": "shared/types.yml#/count"}}, **more})
    empty.write({"schemas/shared/types.yml": "count: {minimum: 1}\n"})
    assert empty.problems() == ["records/parts/p.yml:2 schema"]


@pytest.mark.parametrize(
    ("schema", "problem"),
    [
        ({"title": "Part", "type": "thing"}, "3 schema"),
        ('{\n"type" "object"}', "2 syntax"),
        ("[]", "1 schema"),
        ({"$ref": "#/$defs/lost"}, "1 schema"),
        ({"$ref": "lost.json"}, "1 bad-setting"),
    ],
)
def test_a_bad_schema_is_reported_once(empty, schema, problem):
    assert with_schema(empty, schema).problems() == [f"schemas/part.json:{problem}"]


def test_nothing_outside_the_project_is_fetched(empty):
    outside = empty.root.parent / "outside.json"
    outside.write_text(json.dumps(PART))
    for reference in ("../../outside.json", outside.as_uri()):
        [problem] = with_schema(empty, {"$ref": reference}).diagnostics()
        assert problem["path"] == "schemas/part.json"
        assert "nothing is fetched" in problem["hint"]


def test_a_missing_schema_is_reported_at_the_setting(empty):
    (with_schema(empty, PART).root / "schemas/part.json").unlink()
    assert empty.problems() == [f"{SETTINGS}:2 bad-setting"]


def test_unchanged_records_are_checked_again_when_the_schema_changes(empty):
    folder = Folder(with_schema(empty, {}).root)
    loader = RecordLoader(folder, load_settings(folder, Log()))
    loader.load(before := Log())
    empty.write({"schemas/part.json": json.dumps(PART)})
    loader.load(after := Log())
    assert (list(before), [one.code for one in after]) == ([], ["schema"])
