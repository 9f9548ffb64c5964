"""Large projects: what would grow with the square of their size is kept short."""

import json
import re
import subprocess

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.prose.reparsed import Reparsed
from sourcebook.workspace import Workspace
from support import SOURCEBOOK, Html, tree


def menu_of(project, address):
    page = (project.site / address / "index.html").read_text("utf-8")
    return Html(re.search(r"md-nav--primary(.*?)md-sidebar--secondary", page, re.S)[1])


def test_the_menu_of_a_very_long_report_has_the_chapters_near_the_page(empty):
    empty.write({"content/book/index.md": "---\ntype: report\ntitle: Book\n---\n"})
    empty.write({f"content/book/{at}.md": f"# Part {at}x\n" for at in range(1, 102)})
    empty.build("--strict")
    for address, chapters, gaps in (
        ("", range(1, 51), ["51"]),
        ("book/40", range(15, 65), ["14", "37"]),
        ("book/101", range(52, 102), ["51"]),
    ):
        text = menu_of(empty, address).text
        assert re.findall(r"Part (\d+)x", text) == list(map(str, chapters))
        assert re.findall(r"… (\d+) more", text) == gaps
        assert "On one page" in text
    assert menu_of(empty, "book/40").values("href").count("../") == 3  # The report, and two gaps.
    assert len(set(re.findall(r"Part \d+x", empty.page("book")))) == 101


def test_the_pages_of_very_many_records_link_to_a_report_without_its_chapters(empty):
    empty.write({"content/book/index.md": "---\ntype: report\ntitle: Book\n---\n"})
    empty.write({"content/book/1.md": "# Opening", "content/about.md": "# About"})
    for count, lists_chapters in ((500, True), (501, False)):
        empty.write({"records/pumps.csv": "id\n" + "".join(f"p{at}\n" for at in range(count))})
        menu = menu_of(empty.build(), "records/pumps/p1")
        assert ("Opening" in menu.text) == lists_chapters
        assert "../../../book/" in menu.values("href")
        assert "Opening" in menu_of(empty, "about").text


def test_notes_that_a_very_large_project_parses_again_give_the_same_site(project, monkeypatch):
    notes = [
        "See [[alder]], *then* [@review] and [the page](../../content/a.md).\n\n- {{ birch.power }}",
        "> Quoted [@review, p. 3]\n\n| a | b |\n|---|---|\n| {{ alder.power }} | <https://a.org> |",
        "!!! note\n    In a box, [[birch]].\n\n```table\nfrom: pumps\ncolumns: [name, power]\n```",
        "A mistake, [[nobody]], and a footnote.[^a]\n\n[^a]: Of [@review].",
        "Only words, and a mistake: [@nothing].",
    ]
    project.say("Text.").write(
        {f"records/memos/m{at}.json": json.dumps({"notes": text}) for at, text in enumerate(notes)}
    )
    before = tree(project.build().site), project.diagnostics()
    monkeypatch.setattr("sourcebook.link.linker.MOST_RECORDS_WITH_TREES", 0)
    assert (tree(project.build().site), project.diagnostics()) == before
    linked = Workspace(Folder(project.root)).edition().records["memos/m1"]
    assert [type(one) for one in linked.prose.values()] == [Reparsed]


def test_workers_give_each_of_very_many_figures_its_own_verdict(empty):
    fields, sources, expected = (
        ["cost", "depth", "height", "mass", "power", "size", "speed", "width"],
        9,
        {},
    )
    files = {"records/sources.yml": "".join(f"s{at}: {{name: S}}\n" for at in range(sources))}
    rows = {at: [] for at in range(sources)}
    for at in range(270):
        printed = [str(1000 + 10 * at + column) for column in range(len(fields))]
        rows[at % sources].append(f"| Pump{at} | {' | '.join(printed)} |")
        written = dict(zip(fields, printed, strict=True)) | ({"mass": "7"} if at % 50 == 0 else {})
        facts = "".join(f"{key}: {value}\n" for key, value in written.items())
        files[f"records/pumps/pump{at}.yml"] = f"source: s{at % sources}\n{facts}"
        for key, value in written.items():
            expected[f"pumps/pump{at}", key] = "missing" if value == "7" else "found"
    head = [f"| Pump | {' | '.join(fields)} |", "|---" * (len(fields) + 1) + "|"]
    files |= {f"snapshots/s{at}.txt": "\n".join(head + own) for at, own in rows.items()}
    command = [SOURCEBOOK, "verify", "--format", "json"]
    # In a process of its own, since one with threads starts no workers.
    done = subprocess.run(command, cwd=empty.write(files).root, capture_output=True, check=False)
    found = json.loads(done.stdout)
    assert {(one["record"], one["field"]): one["verdict"] for one in found} == expected


def test_a_field_that_few_records_have_names_those_and_not_the_rest(empty):
    rows = (f"p{at},{'5' * (at < 2)},{'7' * (at < 20)}\n" for at in range(30))
    empty.write({"records/pumps.csv": "id,rare,usual\n" + "".join(rows)}).build()
    text = Html((empty.site / "records/evidence.html").read_text("utf-8")).text
    assert "| Rare | All but p0, p1 | 28 |" in text
    assert "| Usual | p20, p21, p22," in text


def test_a_formula_that_selects_by_this_does_not_read_every_record(empty):
    """1,500 records that each read all the others would pass the limit of 2,000,000."""
    rows = "".join(f"p{at},p{at // 3}\n" for at in range(1500))
    settings = 'pages: false\nfields: {children: {formula: "count(parts[parent = this.id])"}}\n'
    empty.write({"records/parts.csv": f"id,parent\n{rows}"})
    empty.write({"site_config/collections/parts.yml": settings})
    assert empty.problems() == []
    assert empty.eval("[p7.children, p499.children, p500.children]") == "3, 3, 0"


def test_selecting_by_this_agrees_with_testing_every_record(empty):
    values = ["a", "A", "5", "5.0", "05", "2024", "2024-03", "yes", ">4", "n/d", "[a]", "[a, b]"]
    records = "".join(f"p{at}: {{kind: {one}}}\n" for at, one in enumerate(values))
    # `not` keeps the second formula from being narrowed.
    fields = {"few": "kind = this.kind", "all": "not (not (kind = this.kind))"}
    settings = "".join(f"  {k}: {{formula: 'count(parts[{v}])'}}\n" for k, v in fields.items())
    empty.write({"records/parts.yml": records.replace(">4", '">4"') + "bare: {}\n"})
    empty.write({"site_config/collections/parts.yml": f"fields:\n{settings}"})
    assert empty.eval("parts.few") == empty.eval("parts.all")
    assert empty.eval("[p2.few, p5.few]") == "3, 2"


def test_rows_that_are_alike_share_their_total(empty):
    rows = "".join(
        f"p{at},{'coal' if at < 13 else 'gas' if at < 27 else 'sun'},2\n" for at in range(29)
    )
    formula = "sum(plants[fuel = this.fuel].mw) + mw"
    empty.write({"records/plants.csv": f"id,fuel,mw\n{rows}"})
    empty.write(
        {"site_config/collections/plants.yml": f"fields: {{all: {{formula: '{formula}'}}}}"}
    )
    assert empty.eval("[p0.all, p13.all, p27.all, p12.all, p26.all]") == "28, 30, 6, 28, 30"
    empty.build("--strict")
    total = "sum of Mw of Plants (where Fuel = Fuel of this record)"
    assert f"{total} = 26 Mw = 2" in empty.page("records/plants/p12")
    assert "p27, Mw = 2" in empty.page("records/plants/p28")


def test_a_count_of_like_rows_rests_on_the_fact_of_its_own_row(empty):
    empty.write({"records/plants.csv": "id,fuel\n" + "".join(f"p{at},coal\n" for at in range(13))})
    empty.write({"records/sources.yml": "one: {name: First}\ntwo: {name: Second}\n"})
    empty.write({"records/mines.csv": "id,fuel,source\na,coal,one\nb,coal,two\n"})
    settings = "fields: {buyers: {formula: 'count(plants[fuel = this.fuel])'}}"
    page = (
        empty.write({"site_config/collections/mines.yml": settings}).build().page("records/mines/b")
    )
    assert "Second" in page
    assert "First" not in page


def test_a_long_build_prints_its_progress_where_there_is_no_terminal(project, monkeypatch):
    project.say("Text.").write({"snapshots/review.txt": "Birch draws 1.4 kW."})
    assert "%" not in project.run("check").err
    monkeypatch.setattr("sourcebook.cli.progress._LINE_SECONDS", 0)
    steps = set(re.findall(r"^(.+): \d+%$", project.run("build").err, re.M))
    assert steps >= {"Reading pumps", "Reading chapters", "Verifying", "Making pages", "Writing"}


def test_progress_moves_within_one_snapshot(empty):
    empty.write({"records/sources.yml": "s: {name: S}", "snapshots/s.txt": "Ash draws 1 W."})
    empty.write({"records/pumps.yml": "ash: {source: s, power: 1 W, idle: 2 W, peak: 3 W}"})
    steps = []
    Workspace(Folder(empty.root)).verdicts(Log(), lambda *step: steps.append(step))
    assert [step[1:] for step in steps if step[0] == "Verifying"] == [(at, 3) for at in range(4)]
