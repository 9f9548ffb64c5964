"""Real installations, outside the checkout, from whatever package index pip is set to use."""

import shutil
import sys
import zipfile

import pytest

from git_support import (
    call,
    commit,
    failures,
    git,
    pull_request,
    replace_in,
    run_workflow,
)
from support import REPOSITORY, assert_sound, tree

pytestmark = pytest.mark.install


@pytest.fixture
def source(tmp_path):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    copy = tmp_path / "source"
    listed = git(REPOSITORY, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listed.split("\0"):
        if (REPOSITORY / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, copy / name)
    commit(copy)
    return copy


def fresh_bin(tmp_path):
    call(tmp_path, sys.executable, "-m", "venv", "venv")
    return tmp_path / "venv/bin"


def try_out(tmp_path, sourcebook):
    """A new project, built and exported."""
    call(tmp_path, sourcebook, "init", "new")
    project = tmp_path / "new"
    call(project, sourcebook, "build", "--strict")
    assert_sound(project / "site")
    exported = call(project, sourcebook, "export", "content/report.md", "--to", "markdown")
    assert "| Breeze | 6 kW |" in exported.stdout
    return project


def test_a_wheel_holds_every_file_and_its_project_needs_nothing_else(source, tmp_path):
    programs = fresh_bin(tmp_path)
    call(tmp_path, programs / "pip", "wheel", "--no-deps", source)
    [wheel] = tmp_path.glob("*.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == set(tree(source / "generator"))
    call(tmp_path, programs / "pip", "install", wheel)
    project = try_out(tmp_path, programs / "sourcebook")
    # As on another machine: nothing is left of where Sourcebook came from.
    wheel.unlink()
    shutil.rmtree(source)
    shutil.rmtree(programs.parent)
    clone = pull_request(project, "records/turbines/breeze.yml", "name: Breeze", "name: Gust")
    outcomes, summary = run_workflow(clone, installs=True)
    assert not failures(outcomes)
    assert "Breeze → **Gust**" in summary
    assert_sound(clone / "site")


def test_an_install_from_git_and_the_makefile_with_the_extras(source, tmp_path):
    programs = fresh_bin(tmp_path)
    call(tmp_path, programs / "pip", "install", f"git+{source.as_uri()}")
    project = try_out(tmp_path, programs / "sourcebook")
    site = tree(project / "site")
    shutil.rmtree(project / "site")
    call(project, "make")
    assert tree(project / "site") == site
    to_pdf = (".venv/bin/sourcebook", "export", "content/report.md", "--to", "pdf")
    assert "missing-extra" in call(project, *to_pdf, status=1).stderr
    replace_in(project / "requirements-sourcebook.txt", ".whl\n", ".whl[charts,pdf]\n")
    call(project, "make", "check")
    call(project, *to_pdf)
    assert (project / "report.pdf").read_bytes().startswith(b"%PDF")


def test_this_repository_s_workflow_installs_and_builds(source):
    clone = pull_request(source, "records/accelerators/trainium3.yml", "144 GiB", "145 GiB")
    outcomes, summary = run_workflow(clone, installs=True)
    assert not failures(outcomes)
    assert "144 GiB → **145 GiB**" in summary
