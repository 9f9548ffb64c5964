"""The commands that a bibliography defines for itself in `@preamble`."""

import re
from collections.abc import Callable

from sourcebook.base import limits
from sourcebook.records.readers.bibtex.tex import is_known

_DEFINITION = re.compile(
    r"\\(?:(?:new|renew|provide)command\*?|def)\s*\{?\\([A-Za-z]+)\}?\s*"
    r"(?:\[([0-9])\]|((?:#[1-9])*))\s*(?=\{)"
)
_COMMAND = re.compile(r"\\(?:([A-Za-z]+)\s*|.)")
_BRACE = re.compile(r"\\.|[{}]", re.S)


def group_ends(text: str) -> dict[int, int]:
    """For the offset of each `{` that is closed, the offset after its `}`."""
    ends, opened = {}, []
    for match in _BRACE.finditer(text):
        if match[0] == "{":
            opened.append(match.start())
        elif match[0] == "}" and opened:
            ends[opened.pop()] = match.end()
    return ends


class PreambleCommands:
    """Expands `\\newcommand` and `\\def`, which pylatexenc does not."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend  # Told of every expansion, to stop one that runs away.
        self._defined: dict[str, tuple[int, str]] = {}  # The count of arguments, and the body.

    def define(self, preamble: str) -> None:
        ends, done = group_ends(preamble), 0
        for match in _DEFINITION.finditer(preamble):
            if match.start() >= done and match.end() in ends:
                done = ends[match.end()]
                count = int(match[2]) if match[2] else len(match[3]) // 2
                # A stand-in for \url or \ss says less than the command itself.
                if match[1] not in ("url", "href", "doi") and not is_known(match[1]):
                    self._defined.setdefault(
                        match[1], (count, preamble[match.end() + 1 : done - 1])
                    )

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
        ends, parts, done = group_ends(text), [], 0
        for match in _COMMAND.finditer(text):
            if match.start() < done or match[1] not in self._defined:
                continue
            count, body = self._defined[match[1]]
            arguments: list[str] = []
            end = match.end() if count else match.end(1)
            while len(arguments) < count and end in ends:
                arguments.append(text[end + 1 : ends[end] - 1])
                end = ends[end]
            if len(arguments) == count:
                self._spend(len(body) + body.count("#") * max(map(len, arguments), default=0))
                for number, argument in enumerate(arguments, 1):
                    body = body.replace(f"#{number}", argument.replace("#", "\0"))
                parts += [text[done : match.start()], "{", body.replace("\0", "#"), "}"]
                done = end
        return "".join(parts) + text[done:]
