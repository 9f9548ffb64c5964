"""Ids, the keys with a meaning, and which files are records."""

import os

import pytest

from support import assert_sound


def test_ids(empty):
    empty.write(
        {
            "records/models/deep/one.yml": "size: 1\n",
            "records/models/file.yml": "ID: models/two\nsize: 2\n",
            "records/models/list.yml": "- {Name: Command R+, size: 3}\n- {maker: Crème, size: 4}\n",
            "records/models/README.md": "Not a record.",
            "records/models/.hidden.yml": "{",
            "records/models/file.yml~": "{",
            "records/models/notes.txt": "{",
        }
    )
    assert empty.eval("[deep/one.size, two.size, command-r-plus.size, creme.size]") == "1, 2, 3, 4"
    assert empty.eval("count(models)") == "4"


def test_a_repeated_slug_gets_a_number_and_never_takes_a_written_id(empty):
    empty.write(
        {"records/a.yml": "- {name: Kite, n: 1}\n- {id: kite, n: 2}\n- {name: kite!, n: 3}\n"}
    )
    assert empty.eval("[kite.n, kite-2.n, kite-3.n]") == "2, 1, 3"
    assert empty.problems() == ["records/a.yml:1 repeated-slug", "records/a.yml:3 repeated-slug"]


def test_ids_that_differ_in_case_name_both_places(empty):
    [problem] = empty.write({"records/a.yml": "Kite: {n: 1}\nkite: {n: 2}\n"}).diagnostics()
    assert (problem["line"], problem["code"]) == (2, "repeated-id")
    assert "records/a.yml:1" in problem["message"]


@pytest.mark.parametrize("record_id", ["../x", "a/../../x", "..\\x"])
def test_an_id_cannot_lead_upward(empty, record_id):
    empty.write({"records/a.yml": f"- id: '{record_id}'\n"})
    assert empty.problems() == ["records/a.yml:1 bad-id"]


def test_any_other_id_gets_a_portable_address(empty):
    ids = [
        "con",
        "a:b",
        "a?b",
        "a b",
        "end.",
        "/root",
        "index.html",
        "compare.html",
        "x" * 300,
        "概要",
        "a/b",
        "a",
    ]
    empty.write({"records/a.yml": "".join(f"- id: '{one}'\n" for one in ids)}).build()
    pages = [path.parent for path in (empty.site / "records/a").glob("*/**/index.html")]
    assert len(pages) == len(ids)
    for page in pages:
        assert not set(page.name) & set('<>:"|?* ')
        assert page.name != "con"
        assert not page.name.endswith(".")
    assert_sound(empty.site)


def test_a_meaningful_key_of_another_type_is_a_fact(empty):
    empty.write(
        {
            "records/a/x.yml": "confidence: strong\nupdated: weekly\nsource: {kind: survey}\nnotes: [a, b]\n"
        }
    )
    assert (
        empty.eval("[x.confidence, x.updated, x.source.kind, x.notes]")
        == "strong, weekly, survey, a, b"
    )
    assert "Confidence | strong" in empty.build().page("records/a/x")


def test_value_is_special_only_below_the_top_and_outside_rows(empty):
    empty.write(
        {
            "records/a/x.yml": "value: 1\nb: {value: [2, 3], grade: A}\nrows: [{value: 4, unit: kg}]\n"
        }
    )
    assert empty.eval("[x.value, x.b, x.b.grade, x.rows.value, x.rows.unit]") == "1, 2, 3, A, 4, kg"


def test_anchors_and_merges(empty):
    empty.write({"records/a.yml": "x: &base {n: 2, size: 4 GB}\ny: {<<: *base, n: 4}\n"})
    assert empty.eval("[y.n, y.size]") == "4, 4 GB"


def test_a_bare_url_becomes_a_source_unless_one_has_it(project):
    record = "a: {value: 1, source: 'https://example.org/new?a=1,2'}\nb: {value: 2, source: 'https://example.org/alder'}\n"
    project.write({"records/a/x.yml": record}).say("{{ x.a }} {{ x.b }}")
    text = project.export()
    assert "[N01] https://example.org/new?a=1,2" in text
    assert "[D01] Alder data sheet" in text
    assert_sound(project.build().site)


def test_a_source_in_another_collection_is_pointed_out(empty):
    [problem] = (
        empty.write({"records/refs.bib": "@misc{lund, title = {T}}"}).say("[@lund]").diagnostics()
    )
    assert "records/refs.bib" in problem["hint"]


def test_keys_written_for_another_tool(project):
    project.write(
        {
            "data/x.yml": "slug: x1\nlabel: X One\nabout: Some *text*.\nrefs: review\nsource: survey\nrate: 5\nwhy: Measured.\n",
            "site_config/collections/a.yml": "path: data/*.yml\nid_from: slug\nname_from: label\nnotes_from: about\n"
            "sources_from: refs\nfields: {rate: {basis_from: why}}\n",
        }
    )
    page = project.build("--strict").page("records/a/x1")
    assert all(
        text in page
        for text in ("X One", "Some text.", "Source | survey", "Basis Measured.", "Trade review")
    )
    assert page.count("Measured.") == 1


def test_faults_in_notes_are_warnings_and_show_as_typed(project):
    notes = "[[nobody]] [@nothing] {{ birch.nope }} [a](gone.md) {% raw %} and {{ birch.stages }}"
    project.write({"records/a/x.yml": f"name: X\nnotes: |\n  First.\n  {notes}\n"})
    assert {(one["severity"], one["line"]) for one in project.diagnostics()} == {("warning", 4)}
    assert notes.replace("{{ birch.stages }}", "4") in project.build().page("records/a/x")


def test_a_symlink_cannot_pull_in_a_file(project, tmp_path):
    (tmp_path / "secret.yml").write_text("password: hunter2\n")
    os.symlink(tmp_path / "secret.yml", project.root / "records/pumps/secret.yml")
    os.symlink("nowhere.yml", project.root / "records/pumps/gone.yml")
    os.symlink(".", project.root / "records/pumps/loop")
    assert project.problems() == [
        "records/pumps/gone.yml:1 dangling-link",
        "records/pumps/secret.yml:1 outside-project",
    ]
    assert "hunter2" not in project.run("check", status=1).err


def test_content_cannot_be_a_symlink_to_elsewhere(empty, tmp_path):
    (tmp_path / "private").mkdir()
    os.symlink(tmp_path / "private", empty.root / "content")
    assert empty.problems() == ["content:1 outside-project"]


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 5000 + "]" * 5000,
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(30)),
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60)),
        "a: " + "x" * 33 * 2**20,
        "notes: '" + "> " * 200 + "deep'",
    ],
    ids=["nesting", "aliases", "nesting through aliases", "size", "Markdown"],
)
def test_input_past_a_limit_is_refused(empty, text):
    assert [one["code"] for one in empty.write({"records/a/x.yml": text}).diagnostics()] == [
        "limit"
    ]
