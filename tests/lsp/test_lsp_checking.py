"""Diagnostics, quick fixes and renames, through the protocol."""

import signal

import pytest

from editor import CARET, Editor, Refusal
from support import tree

A, BIRCH, PLANTS = "content/a.md", "records/pumps/birch.yml", "records/plants.csv"
FAULTY = {
    A: "---\nicon: no/such\n---\n# A\r\n\r\n😀 中文 {{ birch.powr }} [@gone] @tbl-x [](b.md) [[alder]] has 900 W.\r\n",
    "records/pumps/new.yml": "name: 😀\nsource: revew\nmass: 3 kg\n",
    "records/broken.json": '[{"id": "😀", "n": oops}]',
    "records/more/x.csv": "id,n\n" + "".join(f"r{at},{at} zz\n" for at in range(30)),
    "site_config/collections/more.yml": "path: records/more/*.csv\nfields: {n: {type: number, unti: W}}\n",
    "site_config/sourcebook.yml": "require: sourced\nignore: [unsourced]\n",
    "mkdocs.yml": "site_name: A\nnav: [gone.md]\n",
}


def marked(editor):
    marks = editor.diagnostics()
    return {path: [editor.selected(path, one["range"]) for one in marks[path]] for path in marks}


def test_diagnostics_of_unsaved_text_equal_those_of_check_once_it_is_saved(editor, saved):
    for path, text in FAULTY.items():
        editor.type(path, text)
    found = [(path, one) for path, marks in editor.diagnostics().items() for one in marks]
    reported = saved.write(FAULTY).diagnostics()
    expected = [(x, x["message"], x) for x in reported]
    expected += [(x, other["message"], other) for x in reported for other in x["others"]]

    def selected(place):
        line = editor.text(place["path"]).splitlines()[place["line"] - 1]
        return line[place["column"] - 1 : place["end_column"] - 1]

    assert len({one["code"] for one in reported}) >= 8 and len(expected) > len(reported)
    assert sorted(
        (path, x["range"]["start"]["line"] + 1, editor.selected(path, x["range"]), x["severity"], x["code"], x["message"])
        for path, x in found
    ) == sorted(
        (at["path"], at["line"], selected(at), 1 + (x["severity"] == "warning"), x["code"], f"{message}\n{x['hint']}")
        for x, message, at in expected
    )  # fmt: skip


def test_an_edit_marks_closed_files_and_closing_it_unsaved_clears_them(editor):
    editor.type(PLANTS, "id,pump\nash,birch\n")
    editor.type("records/sources.yml", "review: {name: R}\nalder-sheet: {name: A}\n")
    assert "birch-sheet" in marked(editor)[BIRCH]
    editor.close_all()
    editor.type(A, "Fine.")
    assert marked(editor) == {}


def test_a_burst_of_edits_ends_with_the_diagnostics_of_the_last(editor):
    text = "{{ birch.power }} {{ birch.x }}"
    for length in range(len(text) + 1):
        editor.type(A, text[:length])
    assert marked(editor) == {A: ["x"]}


def test_a_file_that_is_no_part_of_the_project_gets_nothing(editor):
    editor.tell(
        "textDocument/didOpen",
        textDocument={"uri": "untitled:1", "languageId": "markdown", "version": 1, "text": "{{ a"},
    )
    assert editor.at("completion", "README.md", "{{ bi‸")["items"] == []
    assert editor.at("hover", "README.md", "{{ bir‸ch.power }}") is None
    assert marked(editor) == {}


def test_another_editor(saved, tmp_path):
    """It counts bytes, cannot move files, and has opened another folder than `-C` names."""
    (link := tmp_path / "link").symlink_to(saved.root)
    hook = {
        "mkdocs.yml": "site_name: A\nhooks: [hook.py]\n",
        "hook.py": "open(__file__ + '.ran', 'w')",
    }
    saved.write(hook)
    abilities = {"general": {"positionEncodings": ["utf-8"]}}
    with Editor(link, abilities, ("-C", link, "lsp", "--stdio"), opened=tmp_path) as editor:
        assert editor.abilities["positionEncoding"] == "utf-8"
        editor.type(A, "😀 中文 {{ bay.mv }}")
        assert marked(editor) == {A: ["mv"]}
        assert editor.place(editor.at("definition", A, "😀 {{ bay.m‸w }}")) == f"{PLANTS}:3 100 MW"
        with pytest.raises(
            Refusal, match=r"cannot rename records/pumps/birch.yml.*sourcebook rename"
        ):
            editor.at("rename", A, "[[bir‸ch]]", newName="beech")
        assert len(editor.at("rename", A, "[[nor‸th]]", newName="n")["changes"]) == 2
    assert not (saved.root / "hook.py.ran").exists()


def test_changes_on_disk_and_the_pdf_after_a_save(saved):
    with Editor(saved.root) as editor:
        editor.type(A, "{{ elm.power }}")
        assert marked(editor) == {A: ["elm"]}
        assert editor.notices[0]["method"] == "client/registerCapability"
        saved.write({"records/pumps/elm.yml": "source: review\npower: 1 W\n"})
        editor.tell(
            "workspace/didChangeWatchedFiles",
            changes=[{"uri": editor.uri("records/pumps/elm.yml"), "type": 1}],
        )
        assert marked(editor) == {}

        saved.write({A: "---\npdf: true\n---\n# A\n\n![A](p.png)\n", "content/p.png": "no picture"})
        editor.type(A, (saved.root / A).read_text())
        editor.tell("textDocument/didSave", textDocument={"uri": editor.uri(A)})
        (expected,) = saved.diagnostics()
        while not any(editor.marks.values()):
            editor.receive()
        assert editor.marks[expected["path"]][0]["code"] == expected["code"]
        editor.tell("workspace/didChangeWatchedFiles", changes=[{"uri": editor.uri(A), "type": 2}])
        assert expected["path"] in editor.diagnostics()


def test_without_a_watcher_the_next_key_shows_a_change_on_disk(saved):
    with Editor(saved.root, abilities={}) as editor:
        editor.type(A, "{{ elm.power }}")
        assert marked(editor) == {A: ["elm"]}
        saved.write({"records/pumps/elm.yml": "source: review\npower: 1 W\n"})
        editor.type(A, "{{ elm.power }}.")
        assert marked(editor) == {}


@pytest.mark.parametrize("stop", [lambda one: one.terminate(), lambda one: one.stdin.close()])
def test_it_ends_with_its_editor(empty, stop):
    process = Editor(empty.root).process
    stop(process)
    assert process.wait(30) in (0, -signal.SIGTERM)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (A, "\r\n😀 {{ birch.po‸wr }}", "\r\n😀 {{ birch.power }}"),
        (A, "‸中文 [[alder]] has 900 W.", "中文 [[alder]] has {{ alder.power }}."),
        ("records/pumps/x.yml", "source: re‸vew # 😀\n", "source: review # 😀\n"),
    ],
)
def test_quick_fix(editor, path, text, expected):
    at = editor.type(path, text)
    (fix,) = editor.about(
        "codeAction", path, range={"start": at, "end": at}, context={"diagnostics": []}
    )
    assert fix["diagnostics"] == editor.diagnostics()[path]
    assert editor.edited(path, fix["edit"]["changes"][editor.uri(path)]) == expected


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        (A, "😀 [[bir‸ch]] {{ birch.power }}\r\n", "birch", "beech"),
        (A, "中文 {{ ash.m‸w }}\r\n", "plants.mw", "output"),
        (A, "[[ba‸y]]\n", "bay", "cove"),
        (A, "[[sou‸th]]\n", "south", "west"),
        ("records/sources.yml", "birch-‸sheet: {name: B}\r\nalder-sheet: {name: A}\r\nreview: {name: R}\r\n", "birch-sheet", "b"),
        ("records/kits.csv", "id,n\nki‸t,a\n", "kit", "set"),
    ],
)  # fmt: skip
def test_a_rename_leaves_the_files_as_the_command_does(editor, saved, path, text, old, new):
    before = tree(editor.root)
    assert editor.at("prepareRename", path, text)["placeholder"] == old.rpartition(".")[2]
    files = before | {path: editor.text(path).encode()}
    for change in editor.at("rename", path, text, newName=new)["documentChanges"]:
        if change.get("kind") == "rename":
            files[editor.path(change["newUri"])] = files.pop(editor.path(change["oldUri"]))
        elif change.get("kind") == "create":
            editor.texts[editor.path(change["uri"])] = ""
        else:
            edited = editor.path(change["textDocument"]["uri"])
            files[edited] = editor.edited(edited, change["edits"]).encode()
    editor.texts = {one: text for one, text in editor.texts.items() if text}
    saved.write({path: text.replace(CARET, "")}).run("rename", old, new)
    assert files == tree(saved.root)
    assert tree(editor.root) == before


@pytest.mark.parametrize(
    ("text", "new", "reason"),
    [("[[bir‸ch]]", "alder", "already used"), ("pla‸in", "a", "nothing to rename"), ("[[bir‸ch]]", "a b", "letters")],
)  # fmt: skip
def test_a_refused_rename_says_why(editor, text, new, reason):
    with pytest.raises(Refusal, match=reason):
        editor.at("rename", A, text, newName=new)
