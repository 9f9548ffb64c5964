"""The commands that a bibliography defines for itself in `@preamble`."""

import re
from collections.abc import Callable

from sourcebook.base import limits
from sourcebook.records.readers.bibliographies.bibtex.blocks import closing_offset
from sourcebook.records.readers.bibliographies.bibtex.tex import KNOWN

_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command\*?|def)\s*\{?\\([A-Za-z]+)\}?\s*"
    r"(?:\[([0-9])\]|((?:#[1-9])*))\s*(?=\{)"
)
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)\s*|.)")


class PreambleCommands:
    """Expands `\\newcommand` and `\\def`, which pylatexenc does not."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend  # Counts the size of each expansion against the limit.
        self._defined: dict[str, tuple[int, str]] = {}  # The count of arguments, and the body.

    def define(self, preamble: str) -> None:
        done = 0
        for match in _DEFINITION.finditer(preamble):
            if match.start() >= done and (end := closing_offset(preamble, match.end())):
                count, done = int(match[2]) if match[2] else len(match[3]) // 2, end
                # Files define fallbacks for commands such as \url, which we read better ourselves.
                if match[1] not in ("url", "href", "doi") and not KNOWN.fullmatch(match[1]):
                    self._defined.setdefault(match[1], (count, preamble[match.end() + 1 : end]))

    def expand(self, text: str) -> str:
        """`text` with the commands replaced; as typed if they refer to themselves."""
        if not self._defined or "\\" not in text:
            return text
        current = text
        for _ in range(limits.NESTING):
            if (expanded := self._expand_once(current)) == current:
                return current
            current = expanded
        return text

    def _expand_once(self, text: str) -> str:
        parts, done = [], 0
        for match in _COMMAND.finditer(text):
            if match.start() < done or match[1] not in self._defined:
                continue
            count, body = self._defined[match[1]]
            arguments: list[str] = []
            end = match.end() if count else match.end(1)
            while len(arguments) < count and text.startswith("{", end):
                if not (close := closing_offset(text, end)):
                    break
                arguments.append(text[end + 1 : close])
                end = close + 1
            if len(arguments) == count:
                self._spend(len(body) + body.count("#") * max(map(len, arguments), default=0))
                for number, argument in enumerate(arguments, 1):
                    body = body.replace(f"#{number}", argument.replace("#", "\0"))
                parts += [text[done : match.start()], "{", body.replace("\0", "#"), "}"]
                done = end
        return "".join(parts) + text[done:]
