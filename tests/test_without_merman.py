"""Diagrams on a platform that merman has no wheel for."""

import sys

import pytest

DIAGRAMS = "```stack\nlayers: {a: Tank, b: Pump}\n```\n\n```mermaid\nflowchart LR\n  a --> b\n```"


@pytest.fixture
def project(empty, monkeypatch):
    monkeypatch.setitem(sys.modules, "merman", None)
    return empty.say(DIAGRAMS)


def test_mermaid2_draws_them(project):
    config = "site_name: M\nplugins: [sourcebook, mermaid2]\nextra_javascript: [mermaid.min.js]\n"
    project.write({"mkdocs.yml": config, "content/mermaid.min.js": ""}).build("--strict")
    assert (project.site / "a/index.html").read_text("utf-8").count('class="mermaid"') == 2


def test_markdown_needs_no_drawing(project):
    assert 'n0["Tank"]' in project.export("content/a.md")


def test_a_pdf_is_refused_at_the_diagram(project):
    err = project.run("export", "content/a.md", "--to", "pdf", status=1).err
    assert "content/a.md:5:1: error[missing-extra]" in err
    assert not list(project.root.glob("*.pdf"))


@pytest.mark.parametrize("command", ["check", "build"])
def test_a_site_without_mermaid2_is_refused_at_each_diagram(project, command):
    outcome = project.run(command, status=1)
    said = outcome.out + outcome.err
    assert said.count("error[missing-extra]") == 2
    assert "content/a.md:5:" in said
    assert "mermaid2" in said
