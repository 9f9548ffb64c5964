"""How `diff` reads a revision, and how it prints."""

import re

import pytest
from markdown_it import MarkdownIt

from git_support import commit, git, replace_in
from support import PARTS, REPOSITORY, Html, Project, tree

ALDER = "records/pumps/alder.yml"
CHANGE = f"{ALDER}:6: alder.power: 900 W → 950 W"


def test_the_working_tree_and_the_repository_stay_as_they_are(project):
    commit(project.root)
    replace_in(project.root / ALDER, "900 W", "920 W")
    git(project.root, "add", "--all")
    replace_in(project.root / ALDER, "920 W", "950 W")
    before = tree(project.root)
    assert CHANGE in project.run("diff", "HEAD").out
    assert tree(project.root) == before


def test_a_project_in_a_subfolder_with_records_beside_it(tmp_path):
    top = Project(tmp_path / "top").write(
        {"data/f.yml": "rpm: 1\n", ".gitattributes": "data export-ignore\n"}
    )
    commit(top.root)
    project = Project(top.root / "my reports").write(PARTS)
    project.write({"site_config/collections/fans.yml": "path: ../data\n"})
    assert "pumps/alder (Alder) added" in project.run("diff", "HEAD").out
    commit(top.root)
    top.write({"data/f.yml": "rpm: 2\n"})
    out = project.run("diff", "main").out
    assert out.splitlines()[1:] == ["", "Facts (1)", "  ../data/f.yml:1: f.rpm: 1 → 2"]


def test_records_in_a_submodule(project):
    commit(project.root / "records")
    commit(project.root)
    replace_in(project.root / ALDER, "900 W", "950 W")
    out = project.run("diff", "HEAD").out
    assert CHANGE in out
    assert "added" not in out


def test_the_old_settings_give_the_folder_of_pages_and_run_nothing(project):
    ran = project.root / "ran"
    settings = "site_name: S\ndocs_dir: docs\nhooks: [hook.py]\n"
    hook = f"open({str(ran)!r}, 'w').close()\n"
    commit(project.write({"mkdocs.yml": settings, "hook.py": hook, "docs/a.md": "Hi.\n"}).root)
    (project.root / "docs").rename(project.root / "pages")
    project.write({"mkdocs.yml": "site_name: S\ndocs_dir: pages\n"})
    assert project.run("diff", "HEAD").out.splitlines()[2:] == [
        "Settings and front matter (1)",
        "  mkdocs.yml:3: hooks removed: hook.py",
    ]
    assert not ran.exists()


def test_a_named_folder_beside_the_project_less_what_git_ignores(tmp_path):
    settings = "site_name: S\ntheme: {name: material, custom_dir: ../theme}\n"
    top = Project(tmp_path / "top").write({"p/mkdocs.yml": settings, ".gitignore": "*.tmp\n"})
    commit(top.write({"theme/a.html": "One\n", "other/b.html": "One\n"}).root)
    top.write(dict.fromkeys(["theme/a.html", "theme/c.tmp", "other/b.html"], "Two\n"))
    assert Project(top.root / "p").run("diff", "HEAD").out.splitlines()[2:] == [
        "Pages and other files (1)",
        "  ../theme/a.html:1: text: One → Two",
    ]


@pytest.mark.parametrize("named", ["vendor/theme", "linked"])
def test_a_theme_in_a_submodule_or_behind_a_symlink(empty, named):
    settings = f"site_name: S\ntheme: {{name: material, custom_dir: {named}}}\n"
    empty.write({"mkdocs.yml": settings, "vendor/theme/a.html": "One\n"})
    (empty.root / "linked").symlink_to("vendor/theme")
    commit(empty.root / "vendor")
    commit(empty.root)
    empty.write({"vendor/theme/a.html": "Two\n"})
    assert f"{named}/a.html:1: text: One → Two" in empty.run("diff", "HEAD").out


@pytest.mark.parametrize("revision", ["v1", "HEAD~1", "main^"])
def test_any_name_for_a_commit(project, revision):
    commit(project.root)
    git(project.root, "tag", "--annotate", "--message", "First", "v1")
    replace_in(project.root / ALDER, "900 W", "950 W")
    commit(project.root)
    assert CHANGE in project.run("diff", revision).out


@pytest.mark.parametrize(
    "revision", ["nope", "", "--all", "--output=x", "HEAD:records", "HEAD..HEAD", "^HEAD"]
)
def test_a_bad_revision_is_a_diagnostic(project, revision):
    commit(project.root)
    before = tree(project.root)
    outcome = project.run("diff", "--", revision, status=1)
    assert f'error[bad-revision]: "{revision}" names no commit' in outcome.err
    assert (outcome.out, tree(project.root)) == ("", before)


def test_each_cause_has_its_hint(project, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(project.root.parent))
    assert "in no git repository" in project.run("diff", "HEAD", status=1).err
    git(project.root, "init", "--initial-branch", "main")
    assert "make a first commit" in project.run("diff", "HEAD", status=1).err
    commit(project.root)
    assert 'did you mean "main"?' in project.run("diff", "mian", status=1).err
    monkeypatch.setenv("PATH", "")
    assert "install git" in project.run("diff", "HEAD", status=1).err


def test_text_from_records_stays_text(empty):
    text = "<b>x</b> *a* [b](c) `d` ~~e~~ | # &amp; \\ $f$"
    commit(empty.write({"records/parts/p.yml": "kind: plain\n"}).say("Is {{ p.kind }}.").root)
    empty.write({"records/parts/p.yml": f"kind: '{text}'\nby: \"@team \\e[2J\\n::error::x\"\n"})
    markdown = empty.run("diff", "HEAD", "--format", "markdown").out
    page = Html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
    assert {tag for tag, _ in page.tags} == {"h2", "h3", "ul", "li", "strong"}
    assert f"p.kind: plain → {text}" in page.text
    assert f"now: Is {text}." in page.text
    assert "@team" not in page.text
    out = empty.run("diff", "HEAD").out
    assert "p.by added: @team  [2J ::error::x" in out


def test_a_long_passage_is_cut_to_the_words_around_the_change(project):
    filler = " ".join(f"w{number}" for number in range(300))
    commit(project.say(f"{filler} {{{{ alder.power }}}} {filler}").root)
    replace_in(project.root / ALDER, "900 W", "950 W")
    markdown = project.run("diff", "HEAD", "--format", "markdown").out
    assert "  - now: … w290 w291" in markdown
    assert "w299 **950** W w0 w1 w2 w3 w4 w5 w6 w7 w8 …\n" in markdown


def test_markdown_fits_a_pull_request_and_says_what_it_left_out(empty):
    def parts(more):
        rows = "".join(f"p{number},{number + more},{'字' * 400}{more}\n" for number in range(1500))
        return empty.write({"records/parts.csv": f"id,size,about\n{rows}"})

    empty.say("{{ assert p0.size = 0 }}\n\n```table\nfrom: parts\ncolumns: [name, size]\n```")
    commit(parts(0).root)
    markdown = parts(1).run("diff", "HEAD", "--format", "markdown").out
    assert len(markdown.encode()) < 60_000
    for words in ("Facts (3,000)", "more; `sourcebook diff` lists all", "1,488 more", "is false"):
        assert words in markdown
    assert "p1499.size: 1499 → 1500" in empty.run("diff", "HEAD").out


def test_the_manual_s_example(empty):
    manual = (REPOSITORY / "docs/changes.md").read_text("utf-8")
    shown = re.search(r"(?s)```text\n(.*?)```", manual)[1].splitlines()
    empty.run("init", ".")
    commit(empty.root)
    replace_in(empty.root / "records/turbines/breeze.yml", "6 kW", "16 kW")
    assert set(shown) <= set(empty.run("diff", "HEAD").out.splitlines())
