import pytest

from reading import read


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("---\nv: 3.10\n---\n\nThe *body*.\n", {"v": "3.10", "notes": "The *body*.\n"}),
        ("+++\nv = 3.10\n+++\nBody", {"v": "3.10", "notes": "Body"}),
        ("---\nNotes: Above.\n---\nBelow.", {"Notes": "Above.\n\nBelow."}),
        ("Only a body.", {"notes": "Only a body."}),
        ("---\nv: 1\n---\n\n", {"v": "1"}),
    ],
)
def test_the_body_is_the_notes(empty, text, data):
    assert read(empty, "records/parts/p.md", text) == data


def test_a_file_is_one_record_wherever_it_lies(empty):
    empty.write({"records/kite.md": "---\nsize: {mass: 2 kg}\n---\n"})
    assert empty.eval("kite.size.mass") == "2 kg"


def test_front_matter_and_body_have_their_lines(empty):
    empty.write(
        {"records/parts/p.md": "---\na: 1\nsource: lost\n---\n\nOne.\n\nSee [[nothing]].\n"}
    )
    assert sorted(empty.problems()) == [
        "records/parts/p.md:3 unknown-source",
        "records/parts/p.md:8 unknown-record",
    ]


def test_a_body_never_replaces_a_list_of_notes(empty):
    empty.write({"records/parts/p.md": "---\nnotes: [a, b]\n---\nBody"})
    assert empty.problems() == ["records/parts/p.md:2 repeated-key"]
