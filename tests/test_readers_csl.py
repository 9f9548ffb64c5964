import json

import pytest

from reading import parse, read

ITEM = {
    "id": "http://zotero.org/users/1/items/AB",
    "citation-key": "ng2020",
    "type": "article-journal",
    "title": "Kites <i>in situ</i>",
    "author": [
        {"family": "Dam", "given": "Jo", "non-dropping-particle": "van"},
        {"literal": "Acme and Sons"},
    ],
    "editor": [{"family": "Ng", "given": "Al"}],
    "container-title": "Air",
    "issued": {"date-parts": [[2020, 5]]},
    "accessed": {"raw": "2026-01-02"},
    "URL": "https://example.org/a",
    "DOI": "10.1/a",
    "volume": 3,
    "source": "Crossref",
    "status": "in press",
}
SOURCE = {
    "id": "ng2020",
    "name": "Kites in situ",
    "kind": "article-journal",
    "authors": ["Jo van Dam", "Acme and Sons"],
    "venue": "Air",
    "published": "2020-05",
    "accessed": "2026-01-02",
    "url": "https://example.org/a",
    "doi": "10.1/a",
    "csl_id": ITEM["id"],
    "editor": ["Al Ng"],
    "volume": "3",
    "csl_source": "Crossref",
    "csl_status": "in press",
}


@pytest.mark.parametrize(
    ("content", "data"), [([ITEM], [SOURCE]), (ITEM, SOURCE), ({"items": [ITEM]}, [SOURCE])]
)
def test_an_item_becomes_a_source(empty, content, data):
    assert read(empty, "records/sources.json", json.dumps(content)) == data


def test_a_single_item_takes_its_id_from_its_file(empty):
    empty.write({"records/sources/kites.json": '{"type": "book", "title": "Kites"}'})
    assert empty.eval("kites.kind") == "book"


def test_what_a_name_or_date_cannot_say_is_kept(empty):
    author, issued = [{"family": "Ng", "ORCID": "x"}], {"date-parts": [["2020"]], "circa": "true"}
    source = read(empty, "records/sources/a.json", json.dumps({"author": author, "issued": issued}))
    assert source == {"authors": ["Ng"], "published": "2020", "author": author, "issued": issued}


def test_names_and_titles_lose_their_markup_and_no_meaning(empty):
    item = {
        "type": "book",
        "title": "10<sup>3</sup> t of CO<sub>2</sub> &amp; &lt;i&gt;Salix&lt;/i&gt;: x<y &notes",
        "publisher": "R&#38;D",
        "author": [
            {"given": "Ren&eacute;", "non-dropping-particle": "d'", "family": "Orval"},
            {"given": "Jo", "dropping-particle": "von", "family": "Ek", "suffix": "Jr."},
            {"name": "The Reed Society"},
        ],
    }
    source = read(empty, "records/sources/a.json", json.dumps(item))
    assert (source["name"], source["publisher"]) == ("10³ t of CO₂ & Salix: x<y &notes", "R&D")
    assert source["authors"] == ["René d'Orval", "Jo von Ek Jr.", "The Reed Society"]


def test_other_json_is_left_alone(empty):
    native = {"title": "A", "type": "pdf", "url": "https://example.org", "label": "P1"}
    assert read(empty, "records/sources/a.json", json.dumps(native)) == native
    assert "container-title" in read(empty, "records/papers/a.json", json.dumps(ITEM))


def test_a_renamed_key_keeps_its_line(empty):
    text = '[{"id": "a", "type": "book",\n"title": "A",\n"URL": "x"}]'
    [parsed], _ = parse(empty, {"records/sources.json": text})
    assert parsed.origin.child(0).child("url").span.line == 3
