"""What `diff` finds."""

import json

import pytest

from git_support import commit, replace_in

TABLE = """```table
id: tbl-pumps
caption: Pumps
from: pumps
sort: power
columns: [name, stages, power]
```"""
ALDER = "records/pumps/alder.yml"


def changes(project, status=0):
    """The lists that are not empty."""
    found = json.loads(project.run("diff", "HEAD", "--format", "json", status=status).out)
    return {name: one for name, one in found.items() if one and isinstance(one, list)}


def brief(entries, *keys):
    return [tuple(entry[key] for key in keys) for entry in entries]


def edit(project, path, old, new):
    replace_in(project.root / path, old, new)


def test_a_fact_is_followed_through_a_formula_into_prose(project):
    project.say("Each stage takes {{ alder.per_stage }}.\n\nBirch has {{ birch.stages }}.")
    commit(project.root)
    assert project.run("diff", "HEAD").out.startswith("No changes since HEAD (")
    edit(project, ALDER, "900 W", "1000 W")
    found = changes(project)
    assert found.keys() == {"facts", "derived", "passages"}
    assert brief(found["facts"], "path", "line", "record", "field", "old", "new") == [
        (ALDER, 6, "pumps/alder", "power", "900 W", "1,000 W")
    ]
    assert brief(found["derived"], "field", "old", "new") == [("per_stage", "450 W", "500 W")]
    assert brief(found["passages"], "path", "line", "old", "new", "edited") == [
        ("content/a.md", 5, "Each stage takes 450 W.", "Each stage takes 500 W.", False)
    ]


FAN = "sources: [review, alder-sheet]\nrpm: 2517\nair: {flow: 1200 g/s}\n"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("fans/f.yml", "rpm: 2517\nair:\n  flow: 1,200 g/s\nsource: [review, alder-sheet]\n"),
        (
            "fans/f.json",
            '{"rpm": 2517, "air": {"flow": "1200g/s"}, "sources": ["review", "alder-sheet"]}',
        ),
        (
            "fans/other.toml",
            'id = "f"\nsources = ["review", "https://example.org/alder"]\n'
            'rpm = 2_517\nair.flow = "1200 g/s"\n',
        ),
    ],
)
def test_a_reformatted_or_moved_record_is_no_change(project, path, text):
    project.write({"records/fans/f.yml": FAN})
    project.say("{{ f.rpm }}\n\n```table\nfrom: fans\ncolumns: [name, rpm, sources]\n```")
    commit(project.root)
    (project.root / "records/fans/f.yml").unlink()
    assert changes(project.write({f"records/{path}": text})) == {}


@pytest.mark.parametrize(
    ("old", "new"), [("3.10", "3.1"), ("32 GB", "32 GiB"), ("12", "~12"), ("1.500", "1500")]
)
def test_a_spelling_that_says_something_else_is_a_change(empty, old, new):
    commit(empty.write({"records/parts/p.yml": f"size: {old}\n"}).say("{{ p.size }}").root)
    found = changes(empty.write({"records/parts/p.yml": f"size: {new}\n"}))
    assert brief(found["facts"] + found["passages"], "old", "new") == [(old, new)] * 2


def test_records_and_facts_that_come_and_go(project):
    commit(project.root)
    (project.root / "records/pumps/cedar.yml").unlink()
    project.write({"records/pumps/elm.yml": "name: Elm\nstages: 3\n"})
    edit(project, ALDER, "launched: 2019", "noise: 40")
    found = changes(project)
    assert brief(found["records"], "change", "record") == [
        ("removed", "pumps/cedar"),
        ("added", "pumps/elm"),
    ]
    assert brief(found["facts"], "change", "field", "old", "new") == [
        ("removed", "launched", "2019", None),
        ("added", "noise", None, "40"),
        ("added", "stages", None, "3"),
    ]


def test_evidence_counts_though_the_value_stays(project):
    commit(project.say("{{ birch.power }}").root)
    edit(project, "records/pumps/birch.yml", "1.4 kW, source: review", "1.3 kW")
    edit(project, "records/pumps/birch.yml", "basis: At full load.", "source: alder-sheet")
    found = changes(project)
    [fact] = found["facts"]
    assert fact["old"] == fact["new"] == "1.5 kW"
    assert sorted(brief(fact["details"], "name", "old", "new")) == [
        ("basis", "At full load.", None),
        (
            "conflicts",
            "1.4 kW in review (note: Measured on a bench.)",
            "1.3 kW (note: Measured on a bench.)",
        ),
        ("sources", "birch-sheet", "alder-sheet"),
    ]
    assert brief(found["sources"], "section", "line", "gained", "lost") == [
        ("One", 3, ["alder-sheet"], ["birch-sheet", "review"])
    ]
    assert "passages" not in found


def test_rows_are_known_by_what_they_hold_and_not_by_position(empty):
    def prices(*rows):
        lines = "".join(f"  - {{region: {region}, price: {price}}}\n" for region, price in rows)
        return empty.write({"records/parts/p.yml": f"prices:\n{lines}"})

    commit(prices(("east", 1), ("west", 2)).root)
    assert changes(prices(("west", 2), ("east", 1))).keys() == {"arrangement"}
    assert brief(
        changes(prices(("north", 9), ("west", 1), ("east", 2)))["facts"], "field", "old"
    ) == [
        ("prices[2].price", "2"),
        ("prices[3].price", "1"),
        ("prices[1].region", None),
        ("prices[1].price", None),
    ]


@pytest.mark.parametrize("setting", ["", "transpose: true\n"])
def test_a_table_shows_only_the_cells_that_differ(project, setting):
    commit(project.say(TABLE.replace("from:", setting + "from:")).root)
    edit(project, ALDER, "900 W", "2 kW")
    project.write({"records/pumps/elm.yml": "name: Elm\nstages: 3\npower: 1 W\n"})
    [table] = changes(project)["passages"]
    assert (table["name"], table["line"], table["reordered"]) == ("Table 1", 5, True)
    assert brief(table["cells"], "row", "column", "old", "new") == [
        ("Elm", None, None, "3; 1 W"),
        ("Alder", "Power", "900 W", "2 kW"),
    ]


def test_a_new_column_is_one_change(project):
    commit(project.say(TABLE).root)
    edit(project, "content/a.md", "name, stages", "name, launched, stages")
    [table] = changes(project)["passages"]
    assert table["edited"]
    assert brief(table["cells"], "row", "column", "new") == [
        (None, "Launched", "2019; 2024-05; n/d")
    ]


def test_values_are_followed_wherever_they_stand(project):
    value = "{{ alder.stages }}"
    project.say(
        f"Text.[^n]\n\n### Has {value}\n\n- Item {value}\n\n| A | B |\n|-|-|\n| x | {value} |\n\n"
        f'!!! note "Title {value}"\n    Same.\n\n```stack\nlayers:\n  top: "Top {value}"\n```\n\n'
        f"[^n]: Note {value}"
    )
    commit(project.write({"records/pumps/cedar.yml": f"name: C\nnotes: Not {value}.\n"}).root)
    edit(project, ALDER, "stages: 2", "stages: 3")
    assert brief(changes(project)["passages"], "kind", "line", "new") == [
        ("passage", 7, "Has 3"),
        ("passage", 9, "Item 3"),
        ("table", 11, ""),
        ("passage", 15, "Title 3"),
        ("diagram", 18, "Top 3"),
        ("passage", 23, "Note 3"),
        ("passage", 2, "Not 3."),
    ]


def test_a_chart_shows_the_points_that_moved(project):
    pytest.importorskip("vl_convert")
    commit(project.say("```chart\nkind: bar\nrows: [alder, birch]\nx: name\ny: stages\n```").root)
    edit(project, ALDER, "stages: 2", "stages: 3")
    [chart] = changes(project)["passages"]
    assert (chart["kind"], chart["name"], chart["line"]) == ("chart", "Figure 1", 5)
    assert brief(chart["cells"], "row", "old", "new") == [("Alder", "2", "3")]


def test_a_move_and_a_rename_are_one_entry_each_and_renumbering_is_none(project):
    commit(project.say(f"See @tbl-pumps\nhere [@review].\n\nLast.\n\n{TABLE}").root)
    other = "```table\nrows: [alder]\ncolumns: [launched]\n```"
    project.say(f"Last.\n\n{other}\n\nSee @tbl-pumps here [@review].\n\n{TABLE}")
    (project.root / "content/a.md").rename(project.root / "content/b.md")
    found = changes(project)
    assert found.keys() == {"passages", "arrangement", "files"}
    assert brief(found["arrangement"], "name", "line") == [('place of "Last."', 5)]
    assert brief(found["files"], "old", "new") == [("a.md", "b.md")]
    assert brief(found["passages"], "change", "name") == [("added", "Table 1")]


def test_deleting_one_of_two_equal_passages_moves_nothing(project):
    commit(project.say("Same.\n\nOne more.\n\nTwo more.\n\nSame.").root)
    found = changes(project.say("One more.\n\nTwo more.\n\nSame."))
    assert found.keys() == {"passages"}
    assert brief(found["passages"], "change", "line") == [("removed", 5)]


def test_a_moved_column_is_one_entry_for_the_whole_sheet(empty):
    commit(empty.write({"records/parts.csv": "id,a,b\np,1,2\nq,3,4\nr,5,6\n"}).root)
    found = changes(empty.write({"records/parts.csv": "id,b,a\np,2,1\nq,4,3\nr,6,5\n"}))
    assert brief(found.pop("arrangement"), "name", "old", "new") == [
        ("keys of p and 2 more", "a; b", "b; a")
    ]
    assert found == {}


def test_a_sheet_s_dotted_column_is_the_same_fact_outside_its_group(project):
    commit(project.write({"records/fans/f.yml": FAN}).root)
    (project.root / "records/fans/f.yml").unlink()
    sheet = "id,rpm,air.flow,sources,hum\nf,2517,1200 g/s,review; alder-sheet,\n"
    found = changes(project.write({"records/fans.csv": sheet}))
    assert found.keys() == {"arrangement"}
    assert brief(found["arrangement"], "new") == [("rpm; air.flow; hum",)]


def test_a_diagram_that_is_only_indented_was_edited(empty):
    commit(empty.say("```mermaid\nmindmap\n  a\n    b\n    c\n```").root)
    edit(empty, "content/a.md", "    c", "      c")
    assert brief(changes(empty)["passages"], "kind", "edited") == [("diagram", True)]


def test_details_hold_only_what_the_text_does_not_show(project):
    commit(project.say("Alder is the one to buy, says [it](https://example.org/a).").root)
    project.say("Alder is the `one` to buy, says [it](https://example.org/b). [@review]")
    [passage] = changes(project)["passages"]
    assert passage["edited"]
    assert brief(passage["details"], "name", "old", "new") == [
        ("link url", "https://example.org/a", "https://example.org/b")
    ]


def test_a_workbook_s_cell_that_shows_the_same_digits(empty):
    def save(number):
        book = pytest.importorskip("openpyxl").Workbook()
        book.active.append(["id", "size"])
        book.active.append(["p", number])
        book.active["B2"].number_format = "0"
        book.save(empty.root / "records/parts.xlsx")

    (empty.root / "records").mkdir()
    save(2.4)
    commit(empty.root)
    save(2.3)
    assert "2.4 → 2.3" in empty.run("diff", "HEAD").out


def test_another_order_of_sources_is_no_change_of_a_fact(project):
    commit(project.write({"records/fans/f.yml": FAN}).root)
    edit(project, "records/fans/f.yml", "review, alder-sheet", "alder-sheet, review")
    found = changes(project)
    assert found.keys() == {"arrangement"}
    assert brief(found["arrangement"], "name", "new")[0] == ("sources of f", "alder-sheet; review")


def test_a_number_that_changes_behind_the_same_text(project):
    commit(project.root)
    edit(project, ALDER, "900 W", "900.02 W")
    [derived] = changes(project)["derived"]
    assert derived["old"] == derived["new"] == "450 W"
    assert brief(derived["details"], "name", "old", "new") == [("number", "450", "450.01")]


def test_two_passages_that_swap_their_values_both_change(project):
    commit(project.say("{{ alder.stages }}\n\n{{ birch.stages }}").root)
    edit(project, ALDER, "stages: 2", "stages: 4")
    edit(project, "records/pumps/birch.yml", "stages: 4", "stages: 2")
    assert brief(changes(project)["passages"], "old", "new") == [("2", "4"), ("4", "2")]


def test_an_edited_passage_is_paired_with_its_old_self(project):
    commit(project.say("Alder is the smaller of the two.\n\nThis goes.").root)
    project.say("Something new.\n\nAlder is the older of the two.")
    assert brief(changes(project)["passages"], "change", "line", "old", "new") == [
        ("added", 5, None, "Something new."),
        ("changed", 7, "Alder is the smaller of the two.", "Alder is the older of the two."),
        ("removed", 7, "This goes.", None),
    ]


def test_an_assertion_that_now_fails_is_listed_and_stops_nothing(project):
    project.say("Fewer. {{ assert alder.stages < 3 }}\n\nNever. {{ assert birch.stages = 1 }}")
    commit(project.root)
    edit(project, ALDER, "stages: 2", "stages: 5")
    found = changes(project)
    assert found.keys() == {"assertions", "facts", "derived"}
    assert brief(found["assertions"], "line", "message") == [
        (5, "the assertion is false: alder.stages < 3")
    ]


def test_a_passage_broken_by_a_removed_record_was_not_edited(project):
    commit(project.say("See [[cedar]].").root)
    (project.root / "records/pumps/cedar.yml").unlink()
    passages = changes(project, status=1)["passages"]
    assert brief(passages, "old", "new", "edited") == [("See Cedar.", "See [[cedar]].", False)]


def test_other_errors_are_owned_up_to(project):
    commit(project.say("{{ nothing.here }}").root)
    assert changes(project.say("Mended."))["caveats"][0].startswith("HEAD has errors")
    commit(project.root)
    project.write({ALDER: "name: [\n"})
    assert "working tree has errors" in changes(project, status=1)["caveats"][0]
    assert "error[syntax]" in project.run("diff", "HEAD", status=1).err
