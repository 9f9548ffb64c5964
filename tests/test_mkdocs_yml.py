"""Commands that publish no site read `mkdocs.yml` as data, and agree with MkDocs on it."""

import subprocess
import sys

import pytest

from git_support import commit
from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.site.config import load_config, settings_of
from sourcebook.workspace.mkdocs_yml import read_site_settings

EXPORT = "export content/a.md --to markdown"
PAGES = ["a.md", "api/b.md", "blog/posts/c.md", "news/all/d.md", "drafts/e.md", "templates/f.md"]
LISTING = """\
import atexit, sys
atexit.register(lambda: print("modules:", *sys.modules))
from sourcebook.cli.main import main
main()
"""


def modules_after(project, words):
    command = [sys.executable, "-c", LISTING, *words.split()]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.rpartition("modules:")[2].split())


@pytest.mark.parametrize(
    "words", [f"{EXPORT} -o a.md", "diff HEAD", "eval 1", "verify", "snapshot"]
)
def test_these_commands_neither_load_mkdocs_nor_run_a_hook(empty, words):
    settings = "hooks: [hook.py]\nextra: {a: !!python/name:hook.a , b: !relative $docs_dir}\n"
    empty.say("Hi.").write({"mkdocs.yml": settings, "hook.py": "raise SystemExit(3)\n"})
    commit(empty.root)
    assert not {"mkdocs", "material", "hook"} & modules_after(empty, words)


def test_check_loads_mkdocs_only_for_a_mkdocs_yml(empty):
    empty.write({"content/a.md": "---\nicon: material/book\ntemplate: main.html\n---\n# A\n"})
    assert not {"mkdocs", "material"} & modules_after(empty, "check --strict")
    assert "mkdocs" in modules_after(empty.write({"mkdocs.yml": "site_name: A\n"}), "check")


@pytest.mark.parametrize("words", ["--help", "eval 1"])
def test_light_commands_load_no_renderer_or_markdown_parser(empty, words):
    heavy = {"sourcebook.render", "sourcebook.evidence", "markdown_it", "jinja2"}
    assert not heavy & modules_after(empty, words)


def described(site):
    tests = site.layout.is_excluded, site.layout.is_passed_through, site.layout.is_blog_post
    matches = [list(filter(test, PAGES)) for test in tests]
    plain = site.name, site.url, site.use_directory_urls, site.only, site.draws_in_browser
    return plain, site.layout.folder, matches


@pytest.mark.parametrize(
    "text",
    [
        "",
        "site_name: A\nsite_url: https://example.org/a\nuse_directory_urls: no\n",
        "site_url: !ENV ADDRESS\nsite_name: !ENV [UNSET, Other]\nuse_directory_urls: !ENV FLAG\n",
        "site_url: !ENV UNSET\n",
        "site_url: !!python/object/apply:os.getenv [ADDRESS]\n",
        "docs_dir: ./more/\nexclude_docs: |\n  api/\n  !api/b.md\n  a.md\ndraft_docs: drafts/\n",
        "plugins: [search, mermaid2, blog, sourcebook: {only: ['*.md'], passthrough: [api/]}]\n",
        "plugins: [sourcebook: {only: []}, mermaid2: {enabled: !ENV FLAG }]\n",
        "plugins: [blog: {enabled: false}, material/blog: {blog_dir: news, post_dir: '{blog}/all'}]\n",
        "INHERIT: more/base.yml\nplugins: {sourcebook: {passthrough: [api/]}}\n",
        "INHERIT: more/base.yml\nplugins: [sourcebook]\nsite_name: A\nsite_name: B\n",
        "extra: &shared {site_name: Shared}\n<<: *shared\n",
    ],
)
def test_the_settings_are_those_that_mkdocs_finds(empty, monkeypatch, text):
    monkeypatch.setenv("ADDRESS", "https://example.org/env")
    monkeypatch.setenv("FLAG", "false")
    base = "INHERIT: top.yml\nplugins: {sourcebook: {only: [a.md, api/]}}\n"
    empty.write({"mkdocs.yml": text, "more/base.yml": base, "more/top.yml": "docs_dir: more\n"})
    folder, log = Folder(empty.write({"docs/a.md": ""}).root), Log()
    by_mkdocs = settings_of(load_config(folder, log), folder, log)
    assert described(read_site_settings(folder, log)) == described(by_mkdocs)
    assert not log.fails()


@pytest.mark.parametrize(
    "line",
    [
        "theme: a: b",
        "extra: !!bool x",
        "docs_dir: gone",
        "docs_dir: .",
        "docs_dir: [content]",
        "site_url: example.org",
        "use_directory_urls: perhaps",
        "exclude_docs: [a.md]",
        "plugins: [sourcebook: {only: a.md}]",
        "plugins: [sourcebook: {passthrough: ['!']}]",
        "plugins: [sourcebook: a.md]",
        "plugins: 3",
        "INHERIT: gone.yml",
        "INHERIT: mkdocs.yml",
    ],
)
def test_a_bad_setting_that_an_export_needs_stops_it_as_it_stops_check(empty, line):
    empty.say("Hi.").write({"mkdocs.yml": f"{line}\n"})
    for words in (EXPORT, "check"):
        assert empty.run(*words.split(), status=1).err.startswith("mkdocs.yml:1:")


def test_a_mistake_in_an_inherited_file_has_its_line(empty):
    empty.say("Hi.").write({"mkdocs.yml": "INHERIT: b.yml\n", "b.yml": "\nsite_url: nowhere\n"})
    assert empty.run(*EXPORT.split(), status=1).err.startswith("b.yml:2:")


def test_an_export_warns_of_a_setting_that_only_python_gives(empty):
    empty.say("Hi.").write({"mkdocs.yml": "site_url: !!python/name:string.digits\n"})
    assert "warning[mkdocs]: site_url: only a build computes" in empty.run(*EXPORT.split()).err


def test_turning_the_plugin_off_is_a_diagnostic(empty):
    empty.write({"mkdocs.yml": "site_name: A\nplugins: [sourcebook: {enabled: false}]\n"})
    assert empty.problems() == ["mkdocs.yml:2 mkdocs"]
