"""Lists and reads a project's files. All input goes through `Folder` and `File`."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Problem, shorten
from sourcebook.base.spans import InputText, Span

# Hidden files, and the backup and lock files of editors and office programs.
_NOT_CONTENT = (".", "~$", "#", "__MACOSX")


class File(NamedTuple):
    """One input file. Nothing is read until `text` or `bytes` is called."""

    path: str  # As diagnostics show it: from the project's root, with forward slashes.
    location: str  # The absolute path on disk.
    encoding: str = ""  # For a file of records: its collection's. Any other file is UTF-8.
    folder: "Folder | None" = None  # Where to look for unsaved text that replaces the file.
    real: str = ""  # `location` without symlinks, if known. Resolving it is slow for many files.

    @property
    def unsaved(self) -> str | None:
        texts = self.folder and self.folder.unsaved
        return texts.get(self.real or os.path.realpath(self.location)) if texts else None

    @property
    def suffix(self) -> str:
        _, dot, ending = self.path.rpartition(".")
        return "" if "/" in ending or not dot else dot + ending.lower()

    def stamp(self) -> tuple[int | str, ...]:
        """A value that changes whenever the file does, for use as a cache's input."""
        if (text := self.unsaved) is not None:
            return (text,)
        try:
            status = os.stat(self.location)
        except OSError:
            return ()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def bytes(self) -> bytes:
        try:
            if (text := self.unsaved) is None:
                with open(self.location, "rb", buffering=0) as stream:
                    if os.fstat(stream.fileno()).st_size <= limits.FILE_BYTES:
                        return stream.readall()
            elif len(content := text.encode(self.encoding or "utf-8")) <= limits.FILE_BYTES:
                return content
        except UnicodeEncodeError as error:
            raise self.wrong_encoding(error.object.count("\n", 0, error.start) + 1) from None
        except OSError as error:
            message = f"the file cannot be read: {error.strerror}"
            hint = "check its name and its permissions"
            raise Problem("unreadable-file", message, hint, Span(self.path)) from None
        message = f"the file is larger than the limit of {limits.FILE_BYTES // 2**20} MiB"
        raise Problem("limit", message, "split it into several files", Span(self.path))

    def text(self) -> str:
        """The file's text, with every line ending as `\\n`."""
        content = self.bytes()
        try:
            text = content.decode(self.encoding or "utf-8").removeprefix("\ufeff")
        except UnicodeError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self.wrong_encoding(line) from None
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def input_text(self) -> InputText:
        return InputText(self.path, self.text())

    def wrong_encoding(self, line: int) -> Problem:
        hint = "save it as UTF-8"
        if self.encoding:
            hint += (
                ' (in Excel: "CSV UTF-8"), or name its encoding in the collection\'s settings, '
                "such as `encoding: windows-1252` or `encoding: utf-16`"
            )
        message = f"the file is not {self.encoding or 'UTF-8'} text"
        return Problem("encoding", message, hint, Span(self.path, line))


class Folder:
    """A project's folder. Nothing outside it is read unless a setting names that path."""

    def __init__(self, root: Path) -> None:
        self.root = _real(root)
        self.unsaved: dict[str, str] = {}  # Text that replaces or adds a file, by its real path.
        self.removed: set[str] = set()  # The absolute paths of files that count as deleted.
        self.named: set[Path] = set()  # Each path given to `file`, such as a schema's `$ref`.
        self.links: set[Path] = set()  # Each symlink that `walk` has followed.

    def set_unsaved(self, texts: Mapping[str, str], removed: Iterable[str] = ()) -> None:
        self.removed = {os.path.join(self.root, path) for path in removed}
        self.unsaved = {os.path.realpath(self.root / path): text for path, text in texts.items()}

    def file(self, path: str) -> File:
        """The file at a path from the root, which must not lead out of the project."""
        location = self.root / path
        if "\0" in path or not _real(location).is_relative_to(self.root):
            raise _outside(path)
        self.named.add(location)
        return self.any_file(path)

    def existing_file(self, path: str, suffixes: tuple[str, ...]) -> File:
        """Like `file`, for a setting that needs a file of one of these kinds."""
        try:
            file = self.file(path)
        except Problem as problem:
            hint = "copy the file into the project, and give its path from the project's root"
            raise Problem(problem.code, problem.message, hint) from None
        if file.suffix not in suffixes:
            kinds = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
            message = f'"{shorten(path)}" is not a {kinds} file'
            raise Problem("bad-setting", message, "convert it, or name another file")
        if not self.is_file(path):
            hint = "give the path of a file, from the project's root"
            raise Problem("unreadable-file", f"there is no file {path}", hint)
        return file

    def any_file(self, path: str) -> File:
        """Like `file`, but it may be outside the project. For paths that `mkdocs.yml` names."""
        return File(path, str(self.root / path), folder=self)

    def exists(self, path: str) -> bool:
        return os.path.exists(self.root / path) or any(self._unsaved_under(self.root / path))

    def is_file(self, path: str) -> bool:
        if os.path.join(self.root, path) in self.removed:
            return False
        return os.path.isfile(self.root / path) or Path() in self._unsaved_under(self.root / path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(self.root / path) or any(
            inner.parts for inner in self._unsaved_under(self.root / path)
        )

    def stamps(self, path: str) -> object:
        """A value that changes whenever a file at or under `path` does, for a cache's input."""
        log = Log()
        return [(file.path, file.stamp()) for file in self.walk(path, log)], list(log)

    def walk(self, path: str, log: Log, also_inside: str | None = None) -> list[File]:
        """The files at or under `path`, sorted. A symlink may lead only into the project or
        into `also_inside`."""
        allowed = [self.root]
        if also_inside is not None:
            allowed.append(Path(os.path.abspath(self.root / also_inside)))
        found: list[File] = []

        def is_allowed(location: str) -> bool:
            return any(_real(Path(location)).is_relative_to(one) for one in allowed)

        def add_new_files(name: str, location: str) -> None:
            """The unsaved files that no entry on disk leads to."""
            for inner in self._unsaved_under(Path(location)):
                is_new = not os.path.lexists(os.path.join(location, *inner.parts[:1]))
                if is_new and all(map(_is_content, inner.parts)):
                    found.append(self.any_file("/".join([name, *inner.parts])))

        def may_follow(name: str, location: str) -> bool:
            if not os.path.exists(location):
                hint = "remove the link, or restore the file that it points at"
                log.warning("dangling-link", Span(name), "this symlink leads nowhere", hint)
                return False
            if is_allowed(location):
                if os.path.islink(location):
                    self.links.add(Path(location))
                return True
            log.add(_outside(name), Span(name))
            return False

        def enter(name: str, location: str, above: tuple[str, ...]) -> None:
            real = os.path.realpath(location)
            if real in above:
                return
            try:
                entries = sorted(os.scandir(location), key=lambda entry: entry.name)
            except OSError as error:
                message = f"the folder cannot be read: {error.strerror}"
                log.error("unreadable-file", Span(name), message, "check its permissions")
                return
            for entry in entries:
                child = f"{name}/{entry.name}"
                if not _is_content(entry.name):
                    continue
                if entry.is_symlink() and not may_follow(child, entry.path):
                    continue
                if entry.is_dir():
                    enter(child, entry.path, (*above, real))
                elif entry.is_file() and entry.path not in self.removed:
                    resolved = "" if entry.is_symlink() else f"{real}{os.sep}{entry.name}"
                    resolved = entry.path if resolved == entry.path else resolved  # One string.
                    found.append(File(child, entry.path, "", self, resolved))
            add_new_files(name, location)

        start = os.path.join(self.root, path)
        if not os.path.lexists(start):
            if self.unsaved and "\0" not in path and is_allowed(start):
                add_new_files(path, start)
        elif may_follow(path, start):
            if os.path.isdir(start):
                enter(path, start, ())
            elif os.path.isfile(start):
                found.append(File(path, start, "", self))
        files = sorted(found, key=lambda file: file.path.split("/")) if self.unsaved else [*found]
        found.clear()  # `enter` refers to itself, so this list lives until garbage is collected.
        return files

    def _unsaved_under(self, location: Path) -> Iterator[Path]:
        """The path from `location` to each unsaved file at or under it."""
        if self.unsaved and "\0" not in str(location):
            real = _real(location)
            paths = map(Path, self.unsaved)
            yield from (one.relative_to(real) for one in paths if one.is_relative_to(real))


def repository_root(folder: Path) -> Path:
    """The top of the git repository that holds a folder; without one, the folder itself."""
    return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), folder)


def _is_content(name: str) -> bool:
    return not (name.startswith(_NOT_CONTENT) or name.endswith("~"))


def _real(location: Path) -> Path:
    return Path(os.path.realpath(location))


def _outside(path: str) -> Problem:
    hint = "copy the file into the project, or name its folder in a collection's `path`"
    return Problem("outside-project", f"{path} leads outside the project", hint)
