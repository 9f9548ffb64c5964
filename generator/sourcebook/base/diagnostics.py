"""What is wrong, where, and what to do about it."""

import difflib
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from sourcebook.base.codes import Code

Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True, slots=True)
class Place:
    path: str
    line: int = 1
    column: int = 1
    cell: str = ""  # In a workbook: `Sheet1!C5`.

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" + (f" ({self.cell})" if self.cell else "")


@dataclass(frozen=True, slots=True)
class Diagnostic:
    severity: Severity
    code: Code
    place: Place
    message: str
    hint: str


class Problem(Exception):
    """A mistake in the user's input that ends the job at hand.

    Code that does not know where its input came from leaves `place` out; `Log.catching` adds it.
    """

    def __init__(self, code: Code, message: str, hint: str, place: Place | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.hint, self.place = code, message, hint, place

    def at(self, place: Place) -> "Problem":
        return self if self.place else type(self)(self.code, self.message, self.hint, place)


class Echo(Problem):
    """A problem that only follows from one that is logged already, and so is not."""


class Log:
    """Collects diagnostics, each once."""

    def __init__(self, diagnostics: Iterable[Diagnostic] = ()) -> None:
        self._seen = dict.fromkeys(diagnostics)

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(self._seen)

    def error(self, code: Code, place: Place, message: str, hint: str) -> None:
        self._seen[Diagnostic("error", code, place, message, hint)] = None

    def warning(self, code: Code, place: Place, message: str, hint: str) -> None:
        self._seen[Diagnostic("warning", code, place, message, hint)] = None

    def add(self, problem: Problem, place: Place, severity: Severity = "error") -> None:
        if isinstance(problem, Echo):
            return
        where = problem.place or place
        self._seen[Diagnostic(severity, problem.code, where, problem.message, problem.hint)] = None

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._seen.update(dict.fromkeys(diagnostics))

    def without(self, warnings: Container[str]) -> "Log":
        return Log(one for one in self if one.severity == "error" or one.code not in warnings)

    @contextmanager
    def catching(self, place: Place) -> Iterator[None]:
        """Log a Problem raised in the block, and go on after it."""
        try:
            yield
        except Problem as problem:
            self.add(problem, place)

    def fails(self, strict: bool = False) -> bool:
        return any(strict or diagnostic.severity == "error" for diagnostic in self._seen)


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a slip for."""
    folded = word.casefold()[:100].replace("_", " ").replace("-", " ")
    letters = set(folded)
    # Cheap tests first: thousands of slips may each be held against thousands of ids.
    near = {
        other.casefold().replace("_", " ").replace("-", " "): other
        for other in sorted(known)
        if abs(len(other) - len(folded)) <= 6 and len(letters ^ set(other.casefold())) <= 6
    }
    matches = difflib.get_close_matches(folded, near, n=1, cutoff=0.7)
    return near[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the closest known word, else says `otherwise`, else lists the words."""
    known = list(known)
    # `h100` is more likely short for `h100-sxm` than a slip for `v100`.
    start = word.casefold()
    longer = [one for one in known if one.casefold().startswith((f"{start}-", f"{start}_"))]
    if match := min(longer, key=lambda one: (len(one), one), default=None) or closest(word, known):
        return f'did you mean "{match}"?'
    listed = ", ".join(known[:15]) + (", …" if len(known) > 15 else "")
    return otherwise or (f"choose from: {listed}" if known else "there are none to choose from")


class Hints:
    """`did_you_mean` for the first hundred slips. Each is slow, and nobody reads more."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], str] = {}

    def give(self, word: str, known: Iterable[str], otherwise: str) -> str:
        if (word, otherwise) not in self._given and len(self._given) < 100:
            self._given[word, otherwise] = did_you_mean(word, known, otherwise)
        return self._given.get((word, otherwise), otherwise)


def shorten(text: str, length: int = 60) -> str:
    """Users' text as one short line, fit to quote in a message."""
    line = " ".join(text[: length * 4].split())
    return line if len(line) <= length else line[: length - 1] + "…"
