"""What the workspace keeps after an edit to one file gives the same as a fresh reading."""

import random
from functools import cache

import pytest

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.render.html.records import record_body
from sourcebook.render.html.templating import Templates
from sourcebook.site.site import Site
from sourcebook.workspace import Workspace
from support import rounds


def table(where, columns="name, power"):
    return f"```table\nfrom: pumps\nwhere: {where}\nsort: power\ncolumns: [{columns}]\n```\n"


def report(*texts):
    """A chapter for each text, so that what one reads cannot hide what another fails to."""
    chapters = {f"content/r/{at}.md": f"# Part\n\n{text}\n" for at, text in enumerate(texts)}
    return chapters | {"content/r/index.md": "---\ntype: report\ntitle: R\n---\n"}


def each(paths, choices):
    return dict.fromkeys(paths, choices)


SHARED = {
    "site_config/collections/pumps.yml": "fields: {maker: {link: makers}}\n",
    "records/makers/m.yml": "land: 1\n",
    "records/makers/n.yml": "land: 2\n",
    "records/makers/o.yml": "land: 2\n",
    "records/sources/s.yml": "name: Sheet\n",
    "records/sources/t.yml": "name: Test\n",
    "records/pumps/z.yml": "batch: 1\nkind: Dry\nmaker: m\npower: 9 W\nshare: 1\nsource: s\n",
}
PUMPS = [f"records/pumps/{name}.yml" for name in "abcd"]
# For each case: its files, and the values that each key of some records takes. None is no key.
CASES = {
    "selections": (
        report(
            table("batch = 1"),
            table("batch = 1", "name"),
            table("batch = 2"),
            table("power > 5 W"),
            table("share < 40"),
            "Hi.",
        ),
        each(
            PUMPS,
            {
                "batch": ["1", "2", "3", "3", "3"],
                "power": ["1 W", "2 W", "3 W", "7 W", "2 kg"],
                "share": ["50", "60", "70", "5000%"],
            },
        ),
    ),
    "letter case": (
        report(table('kind != "Wet"'), table('kind = "Wet" or batch = 1')),
        {PUMPS[0]: {"kind": ["Wet", "n/d"]}, PUMPS[1]: {"kind": ["wet", "wet", "n/d"]}},
    ),
    "links": (
        report(table("maker.land = 1"), '{{ a.maker.land }} {{ count(pumps[maker = "n"]) }}'),
        {
            PUMPS[0]: {"maker": ["n", "o"], "notes": ["'[[b]]'", "'{{ n.land }}'"]},
            PUMPS[1]: {"notes": ["'[[a]]'", "'{{ sum(makers.land) }}'"]},
            "records/makers/n.yml": {"land": ["1", "2", "2"]},
            "records/makers/o.yml": {"land": ["1", "2", "2"]},
        },
    ),
    "formulas": (
        report("{{ a.land }}\n\n" + table("land = 1"), table("land = 1"))
        | {
            "site_config/collections/pumps.yml": "fields: {maker: {link: makers}, land: {formula: maker.land}}"
        },
        {PUMPS[0]: {"maker": ["n", "o"]}, "records/makers/n.yml": {"land": ["2", "1"]}},
    ),
    "many records in a file": (
        report(table("batch = 1").replace("pumps", "kits").replace("sort: power\n", ""))
        | {"site_config/collections/kits.yml": "order: file"},
        {
            "records/kits.yml": {
                "k": ["{batch: 1, power: 1 W}", "{batch: 2, power: 1 W}"],
                "l": ["{batch: 1, power: 2 W}", "{batch: 2, power: 2 W}", None],
            }
        },
    ),
    "keys": (
        report("{{ z.colour }}", "{{ z.power.basis }}", table("batch = 1", "name, runs.hours")),
        each(
            PUMPS[:3],
            {
                "colour": [None, None, "red"],
                "color": [None, "red"],
                "power": ["1 W", "NaN", "{value: 1 W, basis: B}", "{value: 1 W, sorce: s}"],
                "runs": ["[{hours: 1}]", "[{hour: 1}]", "[{hour: 2}, {hour: 3}]"],
                "id": [None, None, None, "Z"],
            },
        ),
    ),
    "keys that settings name": (
        {"site_config/collections/kits.yml": "name_from: Model\nfields: {size: {label: Width}}\n"},
        {"records/kits/k.yml": {"Model": ["K", None], "SIZE": ["1", None], "sizes": ["1"]}},
    ),
    "keys in rows": (
        report("{{ e.runs.hours }}") | {"records/pumps/e.yml": "runs: [{day: 1}]\n"},
        {PUMPS[0]: {"runs": ["[{hours: 1}]", "[{day: 1}]"]}},
    ),
    "a source of one record": (
        {
            "snapshots/t.txt": "Power: 1 W\n\nIdle: 3 W\n",
            PUMPS[0]: "name: Ash\npower: 1 W\nsource: t\n",
        },
        {PUMPS[1]: {"name": ["Beech"], "source": ["s", "t"]}},
    ),
    "serial dates": (
        report("{{ e.sold > 2020 }}") | {"records/pumps/e.yml": "sold: 45366\n"},
        {PUMPS[0]: {"sold": ["45000", "7"]}},
    ),
    "sources": (
        report(table("batch = 1", "name, sources"), table("batch = 2"), "[@t]"),
        {
            PUMPS[0]: {
                "batch": ["1", "2"],
                "power": ["1 W", "2 W"],
                "source": ["t", "https://example.org/x"],
            },
            PUMPS[1]: {"batch": ["2", "3"], "source": ["s", "https://example.org/x"]},
            "records/sources/s.yml": {"name": ["S", "T"], "status": [None, "draft"]},
            "records/sources/t.yml": {"label": [None, "X1"]},
        },
    ),
    "snapshots": (
        {
            "snapshots/s.txt": "Ash draws 1 W.\n\nBeech draws 2 W.\n",
            "snapshots/t.txt": "Power: 1 W\n",
        },
        each(
            PUMPS[:2],
            {"name": ["Ash", "Beech", "Elm"], "power": ["1 W", "2 W"], "source": ["s", "t"]},
        )
        | {"records/sources/t.yml": {"snapshot": [None, "snapshots/s.txt"], "name": ["T"]}},
    ),
}


@cache
def templates(root):
    return Templates(Folder(root), Log())


def shown(edition, first=""):
    """Its diagnostics, verdicts, spans and pages. The page of the record `first` is made first."""
    site = Site(edition, templates(edition.folder.root))
    records = sorted(edition.records.items(), key=lambda pair: pair[0] != first)
    pages = {key: record_body(one, site.context) for key, one in records}
    pages |= {path: one.body() for path, one in site.pages.items()}
    verdicts = [one.verdict for record in edition.catalog for one in edition.every_verdict(record)]
    return set(edition.log), verdicts, [one.origin.span for one in edition.catalog], pages


def fresh(project):
    return shown(Workspace(Folder(project.root)).edition())


@pytest.mark.parametrize(("files", "choices"), CASES.values(), ids=CASES)
def test_random_edits_to_one_value_give_the_same_as_a_fresh_reading(empty, files, choices):
    rng = random.Random(1)
    values = {path: {key: one[0] for key, one in keys.items()} for path, keys in choices.items()}

    def save(path):
        lines = (f"{key}: {value}\n" for key, value in values[path].items() if value)
        empty.write({path: "\n" * rng.randrange(2) + "".join(lines)})

    empty.write(SHARED | files)
    for path in choices:
        save(path)
    workspace = Workspace(Folder(empty.root))
    workspace.edition()
    for _ in range(rounds(40 * len(choices) + 40)):
        path = rng.choice([*choices])
        key = rng.choice([*choices[path]])
        values[path][key] = rng.choice(choices[path][key])
        save(path)
        edition = workspace.edition(edited=[empty.root / path])
        assert shown(edition, rng.choice([*edition.records])) == fresh(empty), (path, values)


@pytest.mark.parametrize(
    ("text", "relinked"),
    [
        ("batch: 3\npower: 2 W\nsource: s\n", set()),
        ("batch: 3\npower: 1 W\nsource: s\nnotes: New.\n", {"r/1.md"}),
        ("batch: 1\npower: 1 W\nsource: s\n", {"r/0.md", "r/1.md"}),
    ],
)
def test_a_table_stays_after_an_edit_to_a_record_that_it_leaves_out(empty, text, relinked):
    empty.write(SHARED | report(table("batch = 1"), table("batch = 1", "name, power * 2")))
    empty.write({PUMPS[0]: "batch: 3\npower: 1 W\nsource: s\n"})
    workspace = Workspace(Folder(empty.root))
    before = workspace.edition().chapters
    empty.write({PUMPS[0]: text})
    after = workspace.edition().chapters
    assert {one.chapter.path for one in after if one not in before} == relinked


def test_a_source_that_no_file_lists_stays_after_an_edit_to_another_record(empty):
    empty.write({PUMPS[0]: "source: https://example.org/x\n", PUMPS[1]: "power: 1 W\n"})
    workspace = Workspace(Folder(empty.root))
    before = [*workspace.edition().catalog.all_sources()]
    empty.write({PUMPS[1]: "power: 2 W\n"})
    assert [*workspace.edition().catalog.all_sources()] == before != []


OTHER_FILES = SHARED | {
    "site_config/collections/kits.yml": "path: content/kits\nschema: kit.json\n",
    "kit.json": "{}",
    "content/kits/k.md": "---\nsize: 1\n---\n",
    "content/a.md": "# A\n\n{{ k.size }} {{ count(pumps) }}\n",
    "records/sources/s.yml": "snapshot: records/makers/m.yml\n",
    "records/sources/one.bib": "@misc{one, title={One}}\n",
    "records/sources/two.bib": "@misc{two, title={Two}}\n",
    "records/pumps/y.yml": "power: 9 W\nsource: t\n",
    "snapshots/t.txt": "Power: 9 W\n",
}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("content/kits/k.md", "---\nsize: 2\n---\n"),  # It is a chapter and a record.
        ("records/makers/m.yml", "power: 9 W\nland: 1\n"),  # It is a record and a snapshot.
        ("records/sources/two.bib", "@misc{two, title={Other}}\n"),
        ("records/pumps/y.yml", None),
        ("records/pumps/x.yml", "power: 1 W\n"),
        ("snapshots/t.txt", "Power: 8 W\n"),
        ("kit.json", '{"required": ["colour"]}'),
    ],
)
def test_any_kind_of_file_may_be_named_as_edited(empty, path, text):
    workspace = Workspace(Folder(empty.write(OTHER_FILES).root))
    before = shown(workspace.edition())
    empty.write({path: text}) if text else (empty.root / path).unlink()
    assert shown(workspace.edition(edited=[empty.root / path])) == fresh(empty) != before


def test_edits_to_a_chapter_use_up_no_limit(empty, monkeypatch):
    monkeypatch.setattr(limits, "ROWS_REREAD", 10)
    rereading = table("batch = 1", "name, 'count(pumps[power > this.power])'")
    workspace = Workspace(Folder(empty.write(SHARED).root))
    for edit in range(15):
        empty.say(rereading + " ".join(f"[[makers/m{edit}{at}]]" for at in range(10)))
        edition = workspace.edition(edited=[empty.root / "content/a.md"])
    assert shown(edition) == fresh(empty)
