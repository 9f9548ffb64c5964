import pytest
from hypothesis import given
from hypothesis import strategies as st

from reading import parse, read
from sourcebook.base.diagnostics import Log
from sourcebook.base.files import File
from sourcebook.records.readers.bibliographies import ris

NAME = "records/sources/a.ris"
ARTICLE = """TY  - JOUR
ID  - holm
AU  - Holm, Eva
AU  - van Ek, Bo, Jr.
TI  - Tides of the north
T2  - Fens
PY  - 2001
DA  - 2001/05/03/
VL  - 17
IS  - 4
SP  - 211
EP  - 219
DO  - https://doi.org/10.1000/a
UR  - https://example.org/a
Y2  - 2026/01/02/10:00:00
KW  - mud
KW  - salt
ZZ  - kept
ER  -
"""
SOURCE = {
    "id": "holm",
    "name": "Tides of the north",
    "kind": "jour",
    "authors": ["Eva Holm", "Bo van Ek Jr."],
    "venue": "Fens",
    "published": "2001-05-03",
    "url": "https://example.org/a",
    "accessed": "2026-01-02",
    "doi": "10.1000/a",
    "volume": "17",
    "number": "4",
    "pages": "211–219",
    "keywords": ["mud", "salt"],
    "zz": "kept",
}


def entry(project, lines, kind="GEN"):
    return read(project, NAME, f"TY  - {kind}\nID  - a\n{lines}\nER  - \n")[0]


@pytest.mark.parametrize(
    "text",
    [
        ARTICLE,
        "\ufeff" + ARTICLE.replace("\n", "\r\n"),
        "Record #1 of 2\nProvider: Gale\n\n" + ARTICLE,
        "\n1.\n" + ARTICLE.replace("ER  -\n", "\n"),
        ARTICLE.replace("\n", "\n\n"),
        ARTICLE.strip(),
        ARTICLE.replace("  - ", " - "),
        ARTICLE.replace("VL  - ", "VL - "),
        ARTICLE.replace("AU  - ", "AU  – "),
        ARTICLE.replace("\n", "\n  ").replace("TY", "  TY"),
        ARTICLE.replace("Tides of", "Tides\n   of").replace("example.", "example.\n"),
        ARTICLE.replace("KW  - salt", "salt").replace("AU  - van", "van"),
        ARTICLE.replace("TI", "T1").replace("AU", "A1").replace("T2", "JF").replace("PY", "Y1"),
        ARTICLE.replace("ZZ", "PB  - \nZZ"),
        ARTICLE.replace("TY  - JOUR\nID  - holm", "ID  - holm\nTY  - JOUR"),
    ],
)
def test_every_way_to_save_entries_gives_the_same_sources(empty, text):
    assert read(empty, NAME, text + text) == [SOURCE, SOURCE]


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ("Y1  - 1989//", {"published": "1989"}),
        ("PY  - 2010\nDA  - SEP 22", {"published": "2010-09-22"}),
        ("DA  - 2010-09-22", {"published": "2010-09-22"}),
        ("PY  - 2010///Spring", {"published": "2010", "year": "2010///Spring"}),
        ("PY  - 2010\nDA  - 01/02/2010", {"published": "2010", "date": "01/02/2010"}),
        ("PY  - 2010\nDA  - 2009/12/01", {"published": "2010", "date": "2009/12/01"}),
        ("PY  - in press", {"published": "in press", "year": "in press"}),
        ("AU  - Ministry of Mud,, Salt,", {"authors": ["Ministry of Mud, Salt"]}),
        ("TI  - In\nER - positive cells", {"name": "In ER - positive cells"}),
        ("AU  - Reed, Inc.", {"authors": ["Reed Inc."]}),
        ("TI  - CO<inf>2</inf> &amp; 10<sup>3</sup>", {"name": "CO₂ & 10³"}),
        ("TI  - A\nT1  - B\nN1  - *c*", {"name": "A", "primary_title": "B", "ris_notes": "*c*"}),
        ("UR  - http://a.org; http://b.org", {"url": "http://a.org", "other_urls": "http://b.org"}),
        ("UR  - http://a.org/?to=http://b.org", {"url": "http://a.org/?to=http://b.org"}),
    ],
)
def test_a_tag_loses_nothing(empty, lines, kept):
    assert entry(empty, lines) == {"id": "a", "kind": "gen", **kept}


@pytest.mark.parametrize(
    ("kind", "editor", "venue"),
    [("CHAP", ["Two"], "Shores"), ("BOOK", ["Three"], None), ("JOUR", None, "Shores")],
)
def test_the_type_decides_what_a_tag_means(empty, kind, editor, venue):
    source = entry(empty, "A2  - Two\nA3  - Three\nT2  - Shores", kind)
    assert (source.get("editor"), source.get("venue")) == (editor, venue)


def test_pubmeds_own_format_is_read(empty):
    text = """PMID- 1
DP  - 2020 Feb
TI  - Tides of the
      UK - a review.
LID - 10.1000/a [doi]
FAU - Holm, Eva K
AU  - Holm EK
JT  - Fens

PMID- 2
TI  - Reeds
AU  - Ek B
"""
    first, second = read(empty, NAME, text)
    assert [first[key] for key in ("name", "authors", "venue", "published", "doi")] == [
        *("Tides of the UK - a review.", ["Eva K Holm"], "Fens", "2020-02", "10.1000/a")
    ]
    assert second == {"name": "Reeds", "authors": ["Ek B"], "pmid": "2"}


def test_an_entry_without_an_id_is_cited_by_its_title(empty):
    empty.write({NAME: ARTICLE.replace("ID  - holm\n", "")}).say("[@tides-of-the-north]")
    assert "Eva Holm, Bo van Ek Jr. Tides of the north." in empty.export()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Title,Year\nTides,2001\n", "1 syntax"),
        (ARTICLE + "TY  - JOUR\nPY  - 2001\nER  - \n", "20 bad-id"),
        (ARTICLE + ARTICLE, "21 repeated-id"),
    ],
)
def test_a_fault_is_reported_at_its_line(empty, text, problem):
    assert empty.write({NAME: text}).problems() == [f"{NAME}:{problem}"]


def test_a_fact_keeps_its_line(empty):
    [parsed], _ = parse(empty, {NAME: ARTICLE})
    lines = [parsed.origin.child(0).child(key).span.line for key in ("venue", "volume", "zz")]
    assert lines == [6, 9, 18]


TAGS = ["TY", "ER", "AU", "PY", "DA", "Y2", "SP", "EP", "UR", "DO", "AB", "N2", "KW", "ZZ"]
LINES = st.lists(st.tuples(st.sampled_from(TAGS), st.text("1/,-a \n", max_size=8)), max_size=8)


@given(entries=st.lists(LINES, max_size=4))
def test_no_title_is_lost(tmp_path_factory, entries):
    path = tmp_path_factory.getbasetemp() / "titles.ris"
    with path.open("w") as file:
        for at, lines in enumerate(entries):
            file.write(f"TY  - JOUR\nTI  - Title {at}\n")
            file.writelines(f"{tag}  - {text}\n" for tag, text in lines)
    sources = ris.read(File(NAME, str(path)), Log()).data
    assert [source["name"] for source in sources] == [f"Title {at}" for at in range(len(entries))]
