import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reading import parse, read
from sourcebook.records.readers.bibliographies.bibtex.tex import plain_text

NAME = "records/sources/a.bib"


def entry(project, fields, before=""):
    return read(project, NAME, f"{before}\n@misc{{key, {fields}}}")[0]


def test_an_entry_becomes_a_source(empty):
    text = """@InProceedings(kite:2017, Title = "On {K}ites", booktitle = {Proc. Wind}, year = 2017,
      month = may, publisher = {Gale}, urldate = {2026-01-02}, pages = {1--9}, note = {*not* md},
      status = {read}, label = {K17}, source = {Scopus}, notes = {a_b}, venue = {Oslo})"""
    assert read(empty, NAME, text) == [
        {
            "id": "kite:2017",
            "name": "On Kites",
            "kind": "inproceedings",
            "venue": "Proc. Wind",
            "publisher": "Gale",
            "published": "2017-05",
            "accessed": "2026-01-02",
            "pages": "1–9",
            "note": "*not* md",
            "bibtex_status": "read",
            "bibtex_label": "K17",
            "bibtex_source": "Scopus",
            "bibtex_notes": "a_b",
            "bibtex_venue": "Oslo",
        }
    ]


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"M{\"u}ller, \'{\i}, \v c, \c{c}, Gro\ss e, {\o}", "Müller, í, č, ç, Große, ø"),
        (r"50% of R&D, 5\% \& a_b \#1", "50% of R&D, 5% & a_b #1"),
        (r"\emph{In} \texttt{vivo}~{\it now}---``so''", "In vivo now—“so”"),
        (r"$O(n^{2} \log n)$ and $2^{k+1} \leq \frac{a}{b}$", "O(n² log n) and 2^(k+1) ≤ a/b"),
        (r"From $5 to $6, or \$7", "From $5 to $6, or $7"),
        (r"At \url{http://a.org/~b_c%20}", "At http://a.org/~b_c%20"),
        (
            r"\href{http://a.org/~b}{Home} http://a.org/c--d~e",
            "Home (http://a.org/~b) http://a.org/c--d~e",
        ),
        (r"\unheard{of} \today", r"\unheard{of} \today"),
        (r"Nguy{\~{\^e}}n, $\bar{x}$, \~{}me, \'\i", "Nguyễn, x̅, ~me, í"),
        (r"$\frac12$, $2\frac12$, $\frac{a+b}{2}$, $\sqrt[3]{8}$", "1/2, 2 1/2, (a+b)/2, ³√(8)"),
        (r"10\textsuperscript{3} $10^3$ $10^{-3}$ 10\ensuremath{^3}", "10³ 10³ 10⁻³ 10³"),
        (r"10\textsuperscript{1.5} 2\textsuperscript{k} 5\textsuperscript{th}", "10^(1.5) 2^k 5th"),
        (r"CO$_2$, PM\textsubscript{2.5}, $x_i$, 20$^\circ$C, a_1", "CO₂, PM₂.₅, x_i, 20°C, a_1"),
        (r"\mkbibemph{a} \mkbibquote{b} \mkbibparens{c} d\hyphen e", "a “b” (c) d-e"),
        (r"\ref{a} \footnote{b} \input{c} \begin{d}e\end{d}", None),
        (r"\cite[p. 3]{a} \foo[b]{c} \bar", None),
        (r"\foo{a{b}}{c} \foo{a{b{c}}}", None),
        (r"2$\frac12$ Gro\ss~und Flow\-shop\newline\url{a.org}", "2 1/2 Groß und Flowshop a.org"),
        (r"an open \( formula", None),
    ],
)
def test_tex_becomes_text(empty, tex, text):
    assert entry(empty, f"title = {{{tex}}}")["name"] == (text or tex)


MARKS = [*"{}$%&^_~[]#", "$$", " ", "\\'", "\\(", "\\)", "\\\\"]
COMMANDS = ["emph", "frac", "sqrt", "textsuperscript", "href", "url", "cite", "odd", "end", "ss"]


@given(st.lists(st.sampled_from([*MARKS, *(f"\\{name} " for name in COMMANDS), *"字" * 8])))
def test_tex_loses_no_letter(parts):
    assert plain_text("".join(parts)).count("字") == parts.count("字")


def test_deep_nesting_is_refused_and_accents_do_not_multiply(empty):
    def nested(depth):
        return "title = {" + "\\'{" * depth + "x" + "}" * depth + "}"

    assert unicodedata.normalize("NFD", entry(empty, nested(40))["name"]) == "x" + "\u0301" * 40
    empty.write({NAME: f"@misc{{a,\n{nested(500)}}}"})
    assert empty.problems() == [f"{NAME}:2 limit"]


def test_commands_of_the_preamble_are_expanded(empty):
    preamble = r'@preamble{"\newcommand{\tool}[1]{the #1 tool}" # "\def\kite{Kite}"}'
    assert entry(empty, r"title = {On \tool{\kite}}", preamble)["name"] == "On the Kite tool"


def test_urls_and_dois_are_not_tex(empty):
    source = entry(empty, r"url = {http://a.org/~b_c%20--d}, doi = {10.1/a\_b}")
    assert (source["url"], source["doi"]) == ("http://a.org/~b_c%20--d", "10.1/a_b")


def test_names_read_given_then_family(empty):
    names = r"van Dam, Jo and Pe\~na, Jr., Al AND {Acme, Bolt and Sons} and Li~Wu and others"
    assert entry(empty, f"author = {{{names}}}")["authors"] == [
        "Jo van Dam",
        "Al Peña Jr.",
        "Acme, Bolt and Sons",
        "Li Wu",
        "et al.",
    ]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (r"\"Oberg, Nils", "Nils Öberg"),
        (r"\v{S}ulc, Jan", "Jan Šulc"),
        (r"\'Eva \O stvik", "Éva Østvik"),
        (r"Holm, Thie\ss", "Thieß Holm"),
        (r"Holm, E.\,K.", "E. K. Holm"),
        ("Eva Holm, Jr.", "Eva Holm Jr."),
        ("Holm, Eva, Jr.", "Eva Holm Jr."),
        ("Holm, JR", "JR Holm"),
        ("A Ek, B Ek, C Ek, D Ek", "A Ek, B Ek, C Ek, D Ek"),
        ("family=Berg, given=Ida, prefix=van den, useprefix=true", "Ida van den Berg"),
        ("given={Jo}, given-i=J, prefix=d', family=Orval, suffix=III", "Jo d'Orval III"),
        ("family={Reed, Rush and Co}", "Reed, Rush and Co"),
    ],
)
def test_a_name_keeps_its_parts(empty, written, name):
    assert entry(empty, f"editor = {{Bo Ek and {written}}}")["editor"] == ["Bo Ek", name]


@pytest.mark.parametrize(
    ("child", "parent", "published"),
    [
        ("date = {2020-02-01}", "year = 2019, month = jun", "2020-02-01"),
        ("year = 2020", "year = 2019, month = jun", "2020"),
        ("year = 2020", "date = {2019-06}", "2020"),
        ("year = 2019", "year = 2019, month = jun", "2019-06"),
        ("month = may", "year = 2019, month = jun", "2019-05"),
        ("pages = 1", "date = {2019-06}", "2019-06"),
    ],
)
def test_a_childs_date_wins(empty, child, parent, published):
    text = f"@inbook{{a, {child}, crossref = {{b}}}} @book{{b, {parent}}}"
    assert read(empty, NAME, text)[0]["published"] == published


def test_harmless_fields_may_repeat(empty):
    source = entry(empty, "keywords = {a}, keywords = {b}, url = {c}, url = {d}, day = 1, day = 1")
    assert [source[key] for key in ("keywords", "url", "url-2", "day")] == ["a, b", "c", "d", "1"]


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ("year = 2020, month = {Sept.}, day = 3", {"published": "2020-09-03"}),
        (
            'year = 2020, month = jan # "/" # feb',
            {"published": "2020", "month": "January/February"},
        ),
        ("date = {2020-05/2020-06}", {"published": "2020-05", "date": "2020-05/2020-06"}),
        ("year = {in press}", {"published": "in press"}),
    ],
)
def test_a_date_loses_nothing(empty, fields, kept):
    assert entry(empty, fields) == {"id": "key", "kind": "misc", **kept}


def test_macros_and_crossrefs_reach_into_later_files(empty):
    files = {
        NAME: '@inproceedings{part, title = {Part}, author = ann # " and " # BO, crossref = {ALL}}',
        "records/sources/b.bib": "@proceedings{all, title = wind, year = 2001, abstract = {All.}}",
        "records/sources/c.bib": '@string{ann = "Ann"} @string{bo = {Bo}} @string{wind = bo # "!"}',
    }
    parsed, log = parse(empty, files)
    assert not list(log)
    assert parsed[0].data == [
        {
            "id": "part",
            "name": "Part",
            "kind": "inproceedings",
            "authors": ["Ann", "Bo"],
            "venue": "Bo!",
            "published": "2001",
            "crossref": "ALL",
        }
    ]


def test_a_macro_has_its_latest_definition(empty):
    text = '@string{j = "A"}\n@misc{a, title = j}\n@string{j = j # "B"}\n@misc{b, title = j}'
    assert [source["name"] for source in read(empty, NAME, text)] == ["A", "AB"]


def test_comments_are_skipped_and_a_commentary_is_not(empty):
    text = """Kept by me@example (ask first).
% @misc{old, title = {Old}}
@comment{100% "ignored}
@commentary{a,
  % year = 1999,
  title = {5
% more}, % was: {Other}, once
}"""
    assert read(empty, NAME, text) == [{"id": "a", "name": "5 % more", "kind": "commentary"}]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("@misc{a, title = {x\\\ny},\n journal = lost}", "3 unknown-macro"),
        ("@string{j = j}\n@misc{a, title = j}", "1 unknown-macro"),
        ("@misc{a,\n crossref = {lost}}", "2 unknown-source"),
        ("\n@misc{a, title = {Open,\n year = 2000}\n", "2 syntax"),
        ("@misc{a,\n title = {x}\n year = 2000}", "3 syntax"),
        ("@misc{a, title = {x}},\n year = {2000}}", "2 syntax"),
        ("\n@misc a, title = {x}}", "2 syntax"),
        ("\nmisc{a,\n title = {x}}", "2 syntax"),
        ("@misc{, title = {x}}", "1 syntax"),
        ("@misc{a, title = {x},\n Title = {y}}", "2 repeated-key"),
        ("@misc{a, title = {x}}\n@misc{a, title = {y}}", "2 repeated-id"),
    ],
)
def test_a_fault_is_reported_at_its_line_and_spares_the_next_entry(empty, text, problem):
    empty.write({NAME: text + "\n@misc{next, title = {Next}}"}).say("[@next]")
    assert empty.problems() == [f"{NAME}:{problem}"]


def test_macros_that_multiply_are_refused(empty):
    macros = "".join(f"@string{{m{at + 1} = m{at} # m{at} # m{at}}}\n" for at in range(30))
    empty.write({NAME: '@string{m0 = "x"}\n' + macros + "@misc{a, title = m30}"})
    assert [problem["code"] for problem in empty.diagnostics()] == ["limit"]


def test_a_cited_entry_reads_as_a_reference(empty):
    text = r"@article{k, author = {Ng, Al}, title = {Kites \& wind}, journal = {Air}, year = 2017}"
    empty.write({NAME: text}).say("[@k]")
    assert "Al Ng. Kites & wind. Air. 2017." in empty.export()
