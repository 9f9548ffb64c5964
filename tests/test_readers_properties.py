"""Any text comes back as written, and no file makes a reader raise."""

import csv
import io
import json
import tempfile
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from reading import parse, read, with_part, workbook
from sourcebook.records.readers import READERS
from sourcebook.records.readers.tables.table import trimmed
from support import Project

MARKS = [*"\"',;\t\n\\{}[]#%@=:|$~_-. 0aé😀\u00a0"]
TEXT = st.text(st.sampled_from(MARKS) | st.characters(codec="utf-8"))
CELL = (
    st.text(st.sampled_from(MARKS) | st.characters(exclude_categories=("Cc", "Cs", "Cn")))
    .map(lambda text: trimmed(text).lstrip("=#").strip())
    .filter(lambda text: text and text == trimmed(text))
)
SAMPLES = {
    ".yml": "a: &a {b: [1, 'x'], c: 2}\nd: *a\n",
    ".json": '[{"type": "book", "title": "\\u00e9", "author": [{"family": "A"}],\n'
    '"issued": {"date-parts": [[2020, 5]]}, "n": [1.5, true, null]}]',
    ".toml": '[[a]]\nb.\'c\' = [1.5, {d = 2026-01-02}] # e\nf = """g\n"""\n[a.h]\ni = true\n',
    ".csv": 'sep=;\nTitle\n\nid;n;t\na;4,9;"x\n""y"""\nb;;\n',
    ".md": "---\na: 1\nnotes: b\n---\nBody\n",
    ".bib": '@preamble{"\\def\\x#1{#1}"}\n@string{j = "J"}\n@book(b, year = 1, month = may)\n'
    '@misc{a, author = {M\\"u, A and {B}}, title = j # {$a_{b}$ \\x{c}}, crossref = {b}} % d\n',
}
EDITS = st.lists(
    st.tuples(st.integers(0, 2000), st.integers(0, 4), st.text(st.sampled_from(MARKS), max_size=3)),
    max_size=5,
)


@pytest.fixture(scope="module")
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Project(Path(folder))


def edited(content, edits):
    for at, length, text in edits:
        at %= len(content) + 1
        content = content[:at] + text.encode() + content[at + length :]
    return content


def paths(data, keys=()):
    yield keys
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from paths(value, (*keys, key))


def assert_read_or_reported(project, suffix, content):
    name = f"records/sources/a{suffix}"
    results, log = parse(project, {name: content})
    assert results or log.fails()
    assert all(one.span.path == name and one.message and one.hint for one in log)
    for parsed in results:
        assert json.dumps([parsed.data, parsed.typed()], ensure_ascii=False).encode()
        assert all(parsed.origin._replace(keys=keys).span.line > 0 for keys in paths(parsed.data))


@given(key=TEXT, text=TEXT, escaped=st.booleans())
def test_json_text_comes_back(scratch, key, text, escaped):
    content = json.dumps({key: text}, ensure_ascii=escaped)
    assert read(scratch, "records/a.json", content) == {key: text}


@given(key=TEXT, text=TEXT)
def test_toml_text_comes_back(scratch, key, text):
    line = " = ".join(json.dumps(one, ensure_ascii=False) for one in (key, text))
    [parsed], _ = parse(scratch, {"records/a.toml": "\n" + line.replace("\x7f", "\\u007f")})
    assert parsed.data == {key: text}
    assert parsed.origin.child(key).span.line == 2


@given(text=TEXT, body=CELL)
def test_yaml_and_markdown_text_comes_back(scratch, text, body):
    front = yaml.safe_dump({"text": text}, default_style='"')
    assert read(scratch, "records/a.yml", front) == {"text": text}
    assert read(scratch, "records/a.md", f"---\n{front}---\n{body}") == {
        "text": text,
        "notes": body,
    }


@given(cells=st.lists(CELL, min_size=1, max_size=4), separator=st.sampled_from(",;\t"))
def test_cells_come_back(scratch, cells, separator):
    rows = [["id", "text", "again"], *([f"r{at}", cell, cell] for at, cell in enumerate(cells))]
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    csv.writer(written := io.StringIO(), delimiter=separator).writerows(rows)
    assert read(scratch, "records/a.csv", written.getvalue()) == records
    assert read(scratch, "records/a.xlsx", workbook(rows)) == records


@given(text=CELL.map(lambda text: " ".join(text.split())))
def test_bibliography_text_comes_back(scratch, text):
    escapes = {"\\": r"\textbackslash", "~": r"\textasciitilde"} | {c: "\\" + c for c in "{}$"}
    tex = "".join(f"{{{escapes.get(character, character)}}}" for character in text)
    assert read(scratch, "records/sources.bib", f"@misc{{a, note = {{{tex}}}}}")[0]["note"] == text
    item = json.dumps({"type": "book", "title": "A", "note": text})
    assert read(scratch, "records/sources.json", item)["note"] == text


@pytest.mark.parametrize("suffix", READERS)
@given(content=st.binary() | TEXT)
def test_any_file_is_read_or_reported(scratch, suffix, content):
    assert_read_or_reported(scratch, suffix, content)


@pytest.mark.parametrize("suffix", SAMPLES)
@given(edits=EDITS)
def test_a_damaged_file_is_read_or_reported(scratch, suffix, edits):
    assert_read_or_reported(scratch, suffix, edited(SAMPLES[suffix].encode(), edits))


@given(edits=EDITS, number=st.floats(), number_format=st.text('0#?.,%eE+-"\\[]; ymdhs/@$'))
def test_a_damaged_workbook_is_read_or_reported(scratch, edits, number, number_format):
    def dress(sheet):
        sheet["B2"].number_format = number_format
        sheet.merge_cells("B2:B3")

    book = workbook([["id", "n"], ["a", number], ["b"]], dress)
    assert read(scratch, "records/a.xlsx", book)[1]["id"] == "b"
    assert_read_or_reported(scratch, ".xlsx", edited(book, edits))
    assert_read_or_reported(scratch, ".xlsx", with_part(book, lambda xml: edited(xml, edits)))
