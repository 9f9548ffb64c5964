"""The built site, and the folder that holds it."""

import json
import os
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support import SOURCEBOOK, SOURCEBOOK_SHARING, Html, Project, assert_sound, tree


def test_a_record_page(project):
    page = project.build("--strict").page("records/pumps/birch")
    for text in (
        "verified",
        "0.9 (high)",
        "At full load.",
        "1.4 kW",
        "The sheet gives none.",
        "power / stages",
        "Birch data sheet",
    ):
        assert text in page
    assert page.count("The successor of") == 1
    older = project.page("records/pumps/alder")
    assert "is a draft" in older
    assert "Linked from Birch" in older
    assert "Power 1.4 kW (not used)" in project.page("records/sources/review")
    assert "Pumps 3 records" in project.page("")
    assert_sound(project.site)


def test_a_record_used_in_a_document_without_sections_names_it_once(project):
    project.write({"content/memo.md": "# Short memo\n\nSee [[cedar]].\n"}).build()
    assert project.page("records/pumps/cedar").endswith("Used in Document Short memo")


def test_a_source_lists_the_cells_of_a_row_together(empty):
    record = (
        "source: a\npower: 5 W\nprices:\n"
        "  - {region: north, hourly: 2}\n"
        "  - {region: east, hourly: 3, source: b}\n"
        "  - {region: south, hourly: 4}\n"
        "mass: 2 kg\nnotes: See [@b].\n"
    )
    sources = "a: {name: A}\nb: {name: B}\n"
    empty.write({"records/pumps/ash.yml": record, "records/sources.yml": sources}).build()
    rows = "Prices 1 region north · hourly 2 Prices 3 region south · hourly 4"
    assert f"| ash | Power 5 W {rows} Mass 2 kg |" in empty.page("records/sources/a")
    assert "| ash | Prices 2 region east · hourly 3 Notes |" in empty.page("records/sources/b")


def test_the_evidence_page_counts_and_lists(project):
    project.write({"snapshots/alder-sheet.txt": "It draws 900 W and weighs 13 kg."}).build()
    page = Html((project.site / "records/evidence.html").read_text("utf-8")).text
    assert "| Pumps | 10 | 10 | 1 | 3 | 1 | 8 |" in page
    assert "| Birch | Power | 1.5 kW | Birch data sheet, Trade review Also given: 1.4 kW" in page
    assert "| Noise | Alder, Birch, Cedar | 3 |" in page
    assert page.index("| 2026-03-01 | Trade review") < page.index("| n/d | Alder data sheet")
    assert "Found in the source: It draws 900 W" in project.page("records/pumps/alder")


def test_an_own_evidence_template_is_given_the_conflicts(project):
    own = "<h1 id='evidence'>E</h1>{% for row in conflicts %}{{ row | join(' / ') }}{% endfor %}"
    project.write({"templates/evidence.html": own}).build("--strict")
    page = Html((project.site / "records/evidence.html").read_text("utf-8"))
    assert "Birch / Power / 1.5 kW† Birch data sheet / 1.4 kW Trade review" in page.text
    assert_sound(project.site)


def test_a_collection_as_json(project):
    data = json.loads((project.build().site / "records/pumps.json").read_text("utf-8"))
    power = data["records"][1]["facts"]["power"]
    assert (power["value"], power["unit"], power["sources"]) == (1.5, "kW", ["birch-sheet"])
    assert data["sources"]["birch-sheet"]["url"] == "https://example.org/birch"


@pytest.mark.parametrize("files", [{}, {"content/a.md": "Text."}, {"records/a.yml": "x: {n: 1}"}])
def test_every_part_is_optional(empty, files):
    assert_sound(empty.write(files).build("--strict").site)


def test_text_from_records_never_becomes_markup(empty):
    bad = json.dumps("\"'><img data-injected src=x></script></title>")
    empty.write(
        {
            "records/a/p.yml": f"name: {bad}\nstatus: '\"><b data-injected>'\nhome: javascript:alert(1)\nsource: s\n"
            f"{bad}: {{value: 5 GB, basis: {bad}, qualifier: {bad}}}\nrows: [{{{bad}: {bad}}}]\n"
            "notes: '<b data-injected>x</b> [y](javascript:alert(1)) [z](ftp://a) ![p](https://example.org/p.png) ![q](//example.org/q) [[q]]'\n",
            "records/a/q.yml": "name: Q\n",
            "records/sources.yml": f"s: {{name: {bad}, url: 'javascript:alert(1)', label: {bad}}}\n",
            "site_config/collections/a.yml": f"title: {bad}\nfields: {{home: {{type: url}}}}\n",
            "content/a.md": "# {{ p.name }}\n\n## [[p]]\n\n[@s] {{ p.home }} {{ p.notes }}\n\n```stack\nlayers: {a: '[[p]]'}\n```\n",
        }
    ).build()
    for path in empty.site.rglob("*.html"):
        assert not [
            tag for tag in Html(path.read_text("utf-8")).tags if "data-injected" in tag[1]
        ], path
    assert_sound(empty.site)
    assert "<b data-injected>x</b>" in empty.page("records/a/p")


TEXT = st.lists(
    st.sampled_from([*"ab \n*_`[]()<>&#|\\!~$-+=:.1{}@", "&amp;", "1. ", "---"]),
    min_size=1,
    max_size=8,
).map("".join)


@given(TEXT.filter(str.strip))
@settings(max_examples=80)
def test_any_text_comes_back_from_the_export(tmp_path_factory, text):
    project = Project(tmp_path_factory.mktemp("text"))
    project.write(
        {
            "records/a/p.json": json.dumps({"x": text}),
            "site_config/collections/a.yml": "fields: {x: {type: text}}",
        }
    )
    project.say("{{ p.x }}\n\n### {{ p.x }}\n\n- {{ p.x }}\n\n```table\nfrom: a\ncolumns: [x]\n```")
    words = " ".join(text.split())
    assert project.export() == f"Page One {words} {words} {words} Table 1. | X | | {words} |"


def test_a_template_is_replaced_alone_and_its_faults_have_a_line(project):
    project.write({"templates/banner.html": "<p>Careful with {{ record.name }}</p>"}).build(
        "--strict"
    )
    assert "Careful with Alder" in project.page("records/pumps/alder")
    for text in ("\n{{ record.nmae }}", "\n{% if %}", "\n{% include 'gone.html' %}"):
        project.write({"templates/banner.html": text})
        assert project.problems() == ["templates/banner.html:2 template"]
        assert "templates/banner.html:2" in project.run("build", status=1).err
    assert "Careful with Alder" in project.page("records/pumps/alder")


@pytest.mark.parametrize("name", ["banner.html", "pieces/unused.html"])
@pytest.mark.parametrize("text", ["{# x\n", "{% if x %}", "{{ a b }}"])
def test_a_template_that_does_not_parse_is_reported_though_unused(empty, name, text):
    empty.write({f"templates/{name}": f"\n{text}"})
    assert empty.problems() == [f"templates/{name}:2 template"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("site_name: A\ntheme: [", "mkdocs.yml:2 syntax"),
        ("site_name: A\ntheme: nothing", "mkdocs.yml:2 mkdocs"),
        ("site_name: A\nsite_nmae: B", "mkdocs.yml:2 mkdocs"),
        ("site_name: A\nnav:\n  - index.md\n  - gone.md", "mkdocs.yml:4 broken-link"),
    ],
)
def test_a_fault_in_mkdocs_yml_has_its_line(project, text, problem):
    assert project.write({"mkdocs.yml": f"{text}\n"}).problems() == [problem]


@pytest.mark.parametrize("line", ["hide: true", "template: gone.html", "icon: gone/away"])
def test_front_matter_that_the_theme_would_fail_on(project, line):
    assert project.write({"content/a.md": f"---\n{line}\n---\n"}).problems() == [
        "content/a.md:2 bad-setting"
    ]


def test_a_template_that_fails_under_mkdocs_is_reported_once(project):
    err = project.write({"templates/home.html": "{{ nothing }}"}).run("build", status=1).err
    assert err.count("error[") == 1
    assert "templates/home.html:1" in err


def test_a_build_replaces_only_a_folder_that_it_wrote(project):
    project.write({"mine/thesis.txt": "years of work"})
    for out in ("mine", ".", "mine/thesis.txt", "records/out"):
        assert "foreign-folder" in project.run("build", "--out", out, status=1).err
    assert tree(project.root / "mine") == {"thesis.txt": b"years of work"}
    project.build().write({"site/CNAME": "example.org"}).run("build", status=1)
    assert (project.site / "CNAME").exists()


def test_a_failed_or_interrupted_build_leaves_the_last_site(project, monkeypatch):
    before = tree(project.say("Good.").build().site)
    project.say("{{ nope.x }}").run("build", status=1)
    project.say("Alder draws 900 W.").run("build", "--strict", status=1)
    interrupt = "def on_post_build(**_):\n    raise KeyboardInterrupt\n"
    project.write({"mkdocs.yml": "hooks: [stop.py]\n", "stop.py": interrupt}).run("build", status=1)
    assert tree(project.site) == before
    assert not list(project.root.glob(".site*"))


def test_builds_at_the_same_time_leave_a_whole_site(project):
    whole = tree(project.build("--out", "alone").root / "alone")
    builds = [subprocess.Popen([*SOURCEBOOK_SHARING, "build"], cwd=project.root) for _ in range(3)]
    assert [build.wait() for build in builds] == [0, 0, 0]
    assert tree(project.site) == whole


def test_a_removed_record_leaves_the_site(project):
    project.build()
    (project.root / "records/pumps/cedar.yml").unlink()
    assert not any(b"Cedar" in content for content in tree(project.build().site).values())


def test_the_same_input_gives_the_same_bytes_on_one_core_and_on_all(project):
    # Enough figures and snapshots for workers to check them.
    many = "".join(
        f"r{at}: {{name: Café {at}, source: s{at % 9}, n: {[at, *range(6)]}, notes: '[[birch]]'}}\n"
        for at in range(300)
    )
    project.write({"records/many.yml": many, "mkdocs.yml": "site_url: https://example.org/x/\n"})
    for at in range(9):
        text = f"Café {at} has an n of {at}. Café {at + 9} has 2."
        project.write({f"records/sources/s{at}.yml": "name: S", f"snapshots/s{at}.txt": text})
    project.say("{{ birch.power }}\n\n```stack\nlayers: {a: A, b: B}\n```")

    def build(out, one_core, **environment):
        def pin():
            if one_core and hasattr(os, "sched_setaffinity"):
                os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

        command = [SOURCEBOOK, "build", "--out", out]
        subprocess.run(
            command, cwd=project.root, env=os.environ | environment, preexec_fn=pin, check=True
        )
        return tree(project.root / out)

    one = build("one", True, PYTHONHASHSEED="1", TZ="Etc/GMT+12", SOURCE_DATE_EPOCH="1000000000")
    assert one == build("all", False, PYTHONHASHSEED="2", TZ="Etc/GMT-14", LC_ALL="C")
    assert b"https://example.org/x/records/many/r299/" in one["sitemap.xml"]


def test_help_version_and_a_wrong_call(empty):
    assert "snapshot" in empty.run("--help").out
    assert empty.run("--version").out.startswith("sourcebook, version")
    empty.run("biuld", status=2)
