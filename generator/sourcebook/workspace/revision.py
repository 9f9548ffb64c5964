"""A project as a git revision holds it, in a temporary folder."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sourcebook.base.diagnostics import Problem, did_you_mean, shorten
from sourcebook.base.files import Folder

_SUBMODULE = re.compile(r"160000 (\w+) \d\t(.*)", re.S)
# Git settings to turn off: they would leave files out, or write into the user's repository.
_PLAIN = ("core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false")


def find_commit(folder: Folder, revision: str) -> str:
    """The hash of the commit that `revision` names. Later git commands get only this hash."""
    _top(folder)
    found = revision
    with suppress(Problem):
        # In two steps, since a suffix would become part of a search such as `:/words`.
        for suffix in ("", "^{commit}"):
            found = _git(folder.root, "rev-parse", "--verify", "--end-of-options", found + suffix)
        if re.fullmatch("[0-9a-f]+", found):
            return found
    hint = "name one commit, branch or tag, such as HEAD or main"
    if _git(folder.root, "rev-parse", "--is-shallow-repository") == "true":
        hint = "this clone is shallow; `git fetch --unshallow` gets the rest"
    if names := _git(folder.root, "for-each-ref", "--format=%(refname:short)").split():
        hint = did_you_mean(revision, ["HEAD", *names], hint)
    else:
        hint = "make a first commit"
    raise Problem("bad-revision", f'"{shorten(revision)}" names no commit', hint)


@contextmanager
def checked_out(folder: Folder, commit: str) -> Iterator[Folder]:
    """The whole repository is copied, since settings and symlinks may lead out of the project."""
    top = _top(folder)
    with tempfile.TemporaryDirectory(prefix="sourcebook-") as scratch:
        copy = Path(scratch, "repository")
        _copy(top, commit, copy, Path(scratch, "index"))
        within = _git(folder.root, "rev-parse", "--show-prefix")
        # If the commit is older than the project, this folder is missing and reads as empty.
        yield Folder(copy / within)


def known_files(folder: Folder, commit: str) -> list[str]:
    """The repository's files in the commit or the working tree, less those that git ignores.

    Each path starts at the project's root, and may begin with `../`.
    """
    which = "--cached", "--others", "--exclude-standard", f"--with-tree={commit}"
    paths = _git(folder.root, "ls-files", "-z", *which, "--", ":/").split("\0")
    found = list(filter(None, paths))
    for path in found[:]:
        if (folder.root / path / ".git").exists():  # Git lists a submodule as one entry.
            with suppress(Problem):
                inner = known_files(Folder(folder.root / path), "HEAD")
                found += [f"{path.removesuffix('/')}/{one}" for one in inner]
    return found


def _top(folder: Folder) -> Path:
    try:
        return Path(_git(folder.root, "rev-parse", "--show-toplevel"))
    except Problem as problem:
        if "not a git repository" not in problem.message:
            raise
        hint = "run `git init`, and commit the project"
        raise Problem("bad-revision", "the project is in no git repository", hint) from None


def _copy(repository: Path, commit: str, target: Path, index: Path) -> None:
    """Check out with a temporary index. `git archive` would omit or alter files by attribute."""
    _git(repository, "read-tree", commit, index=index)
    _git(repository, "checkout-index", "--all", f"--prefix={target.as_posix()}/", index=index)
    entries = _git(repository, "ls-files", "--stage", "-z", index=index).split("\0")
    index.unlink()
    for match in filter(None, map(_SUBMODULE.fullmatch, entries)):
        if (repository / match[2] / ".git").exists():
            _copy(repository / match[2], match[1], target / match[2], index)


def _git(where: Path, *words: str, index: Path | None = None) -> str:
    command = ["git", *(word for setting in _PLAIN for word in ("-c", setting)), *words]
    environment = os.environ | {"LC_ALL": "C"} | ({"GIT_INDEX_FILE": str(index)} if index else {})
    try:
        done = subprocess.run(
            command, cwd=where, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        message = f"git cannot be run: {error.strerror}"
        raise Problem("bad-revision", message, "install git, and put it on the PATH") from None
    if done.returncode:
        cause = shorten(done.stderr.decode(errors="replace"), 300)
        hint = "check that `git status` works here, and that the revision has been fetched"
        raise Problem("bad-revision", f"git failed: {cause}", hint)
    return os.fsdecode(done.stdout).removesuffix("\n")
