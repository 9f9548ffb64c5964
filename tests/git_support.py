"""Scratch repositories, and the shell steps of a workflow run in them."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

BIN = Path(sys.executable).parent
# Nothing of the user's own git settings, nor of a repository whose hook runs the tests.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("GIT_", "MAKE")) and name != "PYTHONPATH"
} | {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "Test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.org" for role in ("AUTHOR", "COMMITTER")},
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
}


def call(where, *words, status=0, **variables):
    """Run a program, and check its exit status unless that is None."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=where,
        env=ENVIRONMENT | variables,
        capture_output=True,
        encoding="utf-8",
    )
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def git(where, *words):
    return call(where, "git", *words).stdout


def commit(where):
    if not (where / ".git").exists():
        git(where, "init", "--initial-branch", "main")
    git(where, "add", "--all")
    git(where, "commit", "--allow-empty", "--message", "Save")


def replace_in(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def pull_request(origin, path, old, new):
    """A clone as GitHub gives it to a workflow: the merge of one edit, two commits deep."""
    commit(origin)
    git(origin, "switch", "--create", "proposal")
    replace_in(origin / path, old, new)
    commit(origin)
    commit(origin)  # So that the edit is not in the proposal's last commit.
    git(origin, "switch", "main")
    git(origin, "merge", "--no-ff", "--no-edit", "proposal")
    clone = origin.with_name("runner")
    git(origin, "clone", "--depth", "2", origin.as_uri(), clone)
    return clone


def run_workflow(clone, installs):
    """The outcome of each shell step by name, and the job's summary."""
    [path] = (clone / ".github/workflows").glob("s*.yml")
    summary, outcomes = clone.with_name("summary.md"), {}
    for step in yaml.safe_load(path.read_text("utf-8"))["jobs"]["build"]["steps"]:
        if step.get("id") == "install" and not installs:
            (clone / ".venv").mkdir()
            (clone / ".venv/bin").symlink_to(BIN)
        elif "run" in step:
            outcomes[step["name"]] = call(
                clone, "bash", "-ec", step["run"], status=None, GITHUB_STEP_SUMMARY=str(summary)
            )
    return outcomes, summary.read_text("utf-8")


def failures(outcomes):
    return {name: one.stdout + one.stderr for name, one in outcomes.items() if one.returncode}
