import pytest

from reading import parse, read
from sourcebook.base import limits


def test_values_keep_their_spelling(empty):
    text = '{"a": 2.20, "b": [4e3, -0, true, null, [false]], "c": NaN, "d": "\\ud83d\\ude00"}'
    assert read(empty, "records/parts/p.json", text) == {
        "a": "2.20",
        "b": ["4e3", "-0", "true", None, ["false"]],
        "c": "NaN",
        "d": "😀",
    }


def test_each_key_and_item_has_its_place(empty):
    text = '[\n {"a": "}\\"[",\n  "b\\n": [1,\n   {"c": {}}]},\n {"a": 2}\n]'
    [parsed], _ = parse(empty, {"records/parts.json": text})
    paths = [(0,), (0, "b\n"), (0, "b\n", 1, "c"), (1, "a")]
    places = [parsed.origin._replace(keys=keys).key_span for keys in paths]
    assert [(place.line, place.column) for place in places] == [(2, 2), (3, 3), (4, 5), (5, 3)]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ('{"a": 1,\n "b": {"a": 1},\n "\\u0061": 2}', "3 repeated-key"),
        ('{"a": 1,\n "b": 2\n "c": 3}', "3 syntax"),
        ('{"a": 1}\n{"a": 2}', "2 syntax"),
        ('{"a":\n' + "[" * 100_000, "2 limit"),
        ('{"a":\n' + "[" * (limits.NESTING + 1) + "]" * (limits.NESTING + 1) + "}", "2 limit"),
    ],
    ids=["repeat", "comma", "two values", "unclosed", "deep"],
)
def test_a_fault_is_reported_at_its_line(empty, text, problem):
    empty.write({"records/parts/p.json": text})
    assert empty.problems() == [f"records/parts/p.json:{problem}"]


def test_brackets_in_text_are_not_nesting(empty):
    text = '{"a": "\\\\", "b": "\\"' + "[" * 100 + '"}'
    assert read(empty, "records/parts/p.json", text)["b"] == '"' + "[" * 100


def test_half_a_character_is_replaced(empty):
    empty.write({"records/parts/p.json": '{"a": "\\\\ud83d",\n"name": "x\\ud83dy"}'})
    assert empty.problems() == ["records/parts/p.json:2 encoding"]
    assert empty.eval("p.a") == "\\ud83d"
    assert empty.eval("p.name") == "x\ufffdy"


@pytest.mark.parametrize(("name", "text"), [("j.json", '{"a": 1.234}'), ("j.toml", "a = 1.234")])
def test_a_decimal_comma_does_not_turn_a_stored_fraction_into_thousands(empty, name, text):
    empty.write(
        {f"records/parts/{name}": text, "site_config/collections/parts.yml": "decimal: ','"}
    )
    assert empty.eval("j.a * 1000") == "1,234"
