"""What a reference shows, whichever format its source was written in."""

import json

import pytest

CSL = {
    "id": "k",
    "type": "chapter",
    "title": "Tides",
    "subtitle": ["The coast"],
    "author": [{"given": "Bo", "family": "Ek"}],
    "editor": [{"given": "Eva", "family": "Holm", "sequence": "first"}],
    "container-title": "Fens",
    "volume": 17,
    "issue": "4",
    "page": "211-219",
    "issued": {"date-parts": [[2003]]},
    "number": "arXiv:2101.00010",
}
FILES = {
    "bib": """@incollection{k, title = {Tides}, subtitle = {The coast}, author = {Ek, Bo},
        editor = {Holm, Eva}, booktitle = {Fens}, volume = 17, number = 4, pages = {211--219},
        year = 2003, eprint = {2101.00010}, archivePrefix = {arXiv}}""",
    "ris": "TY  - CHAP\nID  - k\nTI  - Tides: The coast\nAU  - Ek, Bo\nA2  - Holm, Eva\nT2  - Fens\n"
    "VL  - 17\nIS  - 4\nSP  - 211\nEP  - 219\nPY  - 2003\nN1  - arXiv:2101.00010 [cs]\nER  - \n",
    "json": json.dumps(CSL),
    "yml": "{title: Tides, subtitle: The coast, authors: [Bo Ek], editors: [Eva Holm], venue: Fens,"
    " volume: 17, issue: 4, pages: 211-219, published: 2003, arxiv: 2101.00010}",
}


@pytest.mark.parametrize("suffix", FILES)
def test_every_format_gives_the_same_reference(empty, suffix):
    empty.write({f"records/sources/k.{suffix}": FILES[suffix]}).say("[@k]")
    assert (
        "Bo Ek. Tides: The coast. Fens, vol. 17, no. 4, pp. 211–219. Edited by Eva Holm. 2003."
        " arXiv:2101.00010."
    ) in empty.export()


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ("editors: [Eva Holm]", "Eva Holm (ed.). Tides?"),
        ("editor: [Eva Holm, Bo Ek]", "Eva Holm, Bo Ek (eds.). Tides?"),
        ("subtitle: A guide", "Tides? A guide."),
        ("volume: 1200, issue: Spring, pages: 7", "Tides? Vol. 1200, Spring, p. 7."),
        ("kind: book, pages: 300", "Tides? 300 pp."),
        ("number: TR-12", "Tides? TR-12."),
        ("volume: A", "Tides? Vol. A."),
        ("venue: Fens, booksubtitle: A survey", "Tides? Fens: A survey."),
        ("eprint: '2101.00010', eprinttype: hal, published: 2003", "Tides? 2003."),
        ("arxiv: '2101.00010', venue: 'arXiv:2101.00010'", "Tides? arXiv:2101.00010."),
    ],
)
def test_a_reference_says_what_each_part_is(empty, fields, shown):
    empty.write({"records/sources/k.yml": f"{{title: 'Tides?', {fields}}}"}).say("[@k]")
    assert empty.export().endswith(f"[1] {shown}")


def test_the_parts_stay_facts_under_their_own_keys(empty):
    empty.write({"records/sources/k.bib": FILES["bib"]})
    shown = [empty.eval(f"k.{key}") for key in ("number", "editor", "pages", "subtitle")]
    assert shown == ["4", "Eva Holm", "211–219", "The coast"]
