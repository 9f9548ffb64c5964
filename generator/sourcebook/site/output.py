"""The output folder. A build replaces only one that it wrote, once the new one is whole."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sourcebook.base.diagnostics import Place, Problem

MANIFEST = ".sourcebook-files"
_FOLDER_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def files_in(folder: Path) -> Iterator[str]:
    start = len(str(folder)) + 1
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if os.path.islink(f"{parent}/{name}")]
        yield from (f"{parent}/{name}"[start:].replace(os.sep, "/") for name in (*names, *links))


def write_manifest(folder: Path, paths: Iterable[str]) -> None:
    listed = "".join(f"{path}\n" for path in sorted({*paths} - {MANIFEST}))
    (folder / MANIFEST).write_bytes(os.fsencode(listed))


def check_is_ours(folder: Path, shown: str) -> None:
    if folder.is_file():
        raise Problem("foreign-folder", f"{shown} is a file", "choose a folder", Place(shown))
    manifest = folder / MANIFEST
    ours = (
        {MANIFEST, *os.fsdecode(manifest.read_bytes()).split("\n")} if manifest.is_file() else set()
    )
    for path in files_in(folder):
        if path not in ours and not path.endswith(_FOLDER_LITTER):
            message = f"{shown} holds {path}, which Sourcebook did not write"
            hint = "move it away, or build elsewhere with --out; to publish it, put it in content/"
            raise Problem("foreign-folder", message, hint, Place(shown))


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty folder beside `folder`, for `replace` to put in its place. It is removed after."""
    from filelock import FileLock

    new, old = _beside(folder, "new"), _beside(folder, "old")
    # A second build into the same folder waits, or each would delete what the other is writing.
    digest = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
    with FileLock(Path(tempfile.gettempdir(), f"sourcebook-{digest}.lock")):
        try:
            _clean_up(folder, new, old)  # After a build that was killed.
            new.mkdir(parents=True)
            yield new
        finally:
            _clean_up(folder, new, old)


def replace(folder: Path) -> None:
    if folder.exists():
        folder.rename(_beside(folder, "old"))
    _beside(folder, "new").rename(folder)


def _beside(folder: Path, role: str) -> Path:
    return folder.with_name(f".{folder.name}.sourcebook-{role}")


def _clean_up(folder: Path, new: Path, old: Path) -> None:
    if old.exists() and new.exists() and not folder.exists():
        old.rename(folder)
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
