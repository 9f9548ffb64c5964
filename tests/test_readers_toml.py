import pytest

from reading import parse, read

PARTS = '''\
# [comment]
[[parts]]
name = """One
[two]"""  # "
'a.b'.c = [1, # ]
  {d = 2}]

[[parts]]
name = 'Two'
[parts.size]
mass = 3
[[parts.prices]]
[[parts.prices]]
hourly = 4
'''


def test_values_keep_their_spelling(empty):
    text = "a = 1.10\nb = 200_000\nc = 0xff\nd = 2026-01-02T03:04:05Z # x\ne = [true, 1_000.50]"
    assert read(empty, "records/parts/p.toml", text) == {
        "a": "1.10",
        "b": "200000",
        "c": "255",
        "d": "2026-01-02T03:04:05Z",
        "e": ["true", "1000.50"],
    }


def test_an_array_of_tables_holds_many_records(empty):
    assert empty.write({"records/parts.toml": PARTS}).eval("two.size.mass") == "3"


def test_each_key_has_its_line(empty):
    [parsed], _ = parse(empty, {"records/parts.toml": PARTS})
    paths = [(0, "a.b", "c", 1, "d"), (1,), (1, "size", "mass"), (1, "prices", 1, "hourly")]
    assert [parsed.origin._replace(keys=("parts", *keys)).span.line for keys in paths] == [
        6,
        8,
        11,
        14,
    ]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("a = 1\na = 2\n", "2 repeated-key"),
        ("[a]\n[a]\n", "2 repeated-key"),
        ("a = 1\nsize = 5 GB\n", "2 syntax"),
        ('a = """\n"""\nb = ' + "[" * 10_000, "3 limit"),
        ("a = 1\n" + "b." * 10_000 + "c = 1", "2 limit"),
        ("[" + "a." * 30 + "a]\n" + "b." * 30 + "c = 1", "2 limit"),
        ("a = 1\nb = " + "9" * 5_000, "2 limit"),
    ],
    ids=["key", "table", "unquoted", "brackets", "dots", "both", "digits"],
)
def test_a_fault_is_reported_at_its_line(empty, text, problem):
    empty.write({"records/parts/p.toml": text})
    assert empty.problems() == [f"records/parts/p.toml:{problem}"]
