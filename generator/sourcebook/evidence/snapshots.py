"""Finds each source's snapshot: the text file that holds a saved copy of it."""

import posixpath

from sourcebook.base.diagnostics import Log, Problem, did_you_mean, shorten
from sourcebook.base.files import File, Folder
from sourcebook.base.names import portable_path
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record

SNAPSHOT_FOLDER = "snapshots"


def usual_path(source: Record) -> str:
    return f"{SNAPSHOT_FOLDER}/{portable_path(source.id)}.txt"


def named_file(folder: Folder, source: Record) -> File | None:
    """The file that a source's `snapshot` key names, whether or not it exists."""
    if not (fact := source.fact("snapshot")):
        return None
    path = posixpath.normpath(fact.value.written.replace("\\", "/"))
    hint = f"keep the text in the project, as {usual_path(source)}"
    try:
        file = folder.file(path)
    except Problem as problem:
        raise Problem(problem.code, problem.message, hint, fact.origin.span) from None
    # Excerpts of snapshots are published, and a hidden file such as `.env` may hold secrets.
    if any(part.startswith(".") for part in path.split("/")):
        message = f'a snapshot cannot be a hidden file, as "{shorten(path)}" is'
        raise Problem("bad-record", message, hint, fact.origin.span)
    if path.startswith("content/"):
        message = "a snapshot cannot be in content/, where it would be published"
        raise Problem("bad-record", message, hint, fact.origin.span)
    return file


def find_snapshots(folder: Folder, catalog: Catalog, log: Log) -> dict[str, File]:
    """The snapshot of each source that has one, by the source's id."""
    present = {file.path: file for file in folder.walk(SNAPSHOT_FOLDER, log)}
    found: dict[str, File] = {}
    for source in catalog.all_sources():
        if fact := source.fact("snapshot"):
            try:
                file = named_file(folder, source)
            except Problem as problem:
                log.add(problem, fact.origin.span)
                continue
            if file and folder.is_file(file.path):
                found[source.id] = file
                continue
            path = fact.value.written
            hint = "run `sourcebook snapshot`, or remove the key"
            if len(present) <= 500:  # The search is slow with many files.
                hint = did_you_mean(path, present, hint)
            message = f'the snapshot "{shorten(path)}" is no file, so nothing is checked against it'
            log.warning("unreadable-file", fact.origin.span, message, hint)
        elif present:
            literal = present.get(f"{SNAPSHOT_FOLDER}/{source.id}.txt")
            if file := literal or present.get(usual_path(source)):
                found[source.id] = file
    return found
