"""Decides which of the starter's files a folder gets, and writes those that it lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.files import Folder
from sourcebook.base.settings import SETTINGS_FOLDER
from sourcebook.base.spans import Span
from sourcebook.records.discovery import RECORDS_FOLDER
from sourcebook.starter.schemas import schema_files
from sourcebook.starter.vendoring import REQUIREMENTS, files_under, installation_files

_CONFIGS = ("mkdocs.yml", "mkdocs.yaml")
_WORKFLOW = ".github/workflows/sourcebook.yml"
# For each file that the project may already have: text to look for, and advice if it is missing.
_ADVICE = {
    **dict.fromkeys(
        _CONFIGS,
        (
            ("sourcebook", "add `sourcebook` under `plugins`, for the `mkdocs` commands"),
            (
                "site_url",
                "add `site_url: !ENV SITE_URL`, so that the workflow can give the address",
            ),
        ),
    ),
    ".gitignore": (("site", "add /site/ and /.venv/ to it"),),
    ".vscode/settings.json": (
        (
            "sourcebook.schema.json",
            "for help with settings, name the two schemas beside it under `yaml.schemas`",
        ),
    ),
}


@dataclass
class Started:
    """What `init` did: the paths that it wrote, those that it left alone, and advice to print."""

    written: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def start(folder: Folder, log: Log) -> Started:
    started = Started()
    files = _stored("tooling") | schema_files()
    config = next(filter(folder.exists, _CONFIGS), None)
    own = (RECORDS_FOLDER, "content", SETTINGS_FOLDER, "snapshots")
    # The sample is all or nothing: a part of it would cite sources that are not there.
    if config or any(folder.walk(path, Log()) for path in own):
        started.notes.append("The folder has a project of its own, so it gets no sample.")
        if not config and not folder.exists("content"):
            files["content/.gitkeep"] = b""  # MkDocs fails if `docs_dir` is missing.
    else:
        files |= _stored("sample")
    if config:
        del files["mkdocs.yml"]
        started.kept.append(config)
    if folder.exists(REQUIREMENTS):
        started.kept.append(REQUIREMENTS)
    else:
        with log.catching(Span(REQUIREMENTS)):
            files |= installation_files()
            if config and folder.exists("requirements.txt"):
                files[REQUIREMENTS] += b"# The site's other plugins.\n-r requirements.txt\n"
    for path, content in sorted(files.items()):
        with log.catching(Span(path)):
            (started.written if _create(folder.root / path, content) else started.kept).append(path)
    started.notes += _advice(folder, started)
    return started


def _stored(name: str) -> dict[str, bytes]:
    """Hidden files are stored as `dot-…`, or git and packaging tools would act on them."""
    files = files_under(Path(__file__).parent / name)
    return {re.sub("^dot-", ".", path): content for path, content in files.items()}


def _create(path: Path, content: bytes) -> bool:
    """Write a new file. Returns False if the name is taken, even by a broken symlink."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with path.open("xb") as stream:
                stream.write(content)
        except FileExistsError:
            return False
    except OSError as error:
        hint = "check that its folder is a folder, and that you may write there"
        raise Problem("unwritable", f"it cannot be written: {error.strerror}", hint) from None
    return True


def _advice(folder: Folder, started: Started) -> Iterator[str]:
    for path in filter(_ADVICE.__contains__, started.kept):
        try:
            text = folder.file(path).text()
        except Problem:
            continue
        yield from (f"{path}: {advice}." for words, advice in _ADVICE[path] if words not in text)
    top = next(
        (one for one in (folder.root, *folder.root.parents) if (one / ".git").exists()), None
    )
    if top not in (None, folder.root) and _WORKFLOW in started.written:
        yield f"{_WORKFLOW}: move it to the root of the repository, and set PROJECT in it."
