"""Where each key of a TOML text stands, which tomllib does not tell."""

import re
import tomllib

from sourcebook.base.located import Keys

# An unclosed string runs to the end, so that no stretch of text is scanned twice.
STRING = (
    r'"""(?:[^"\\]++|\\[\s\S]?|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.?)*+"?'
    r"|'[^'\n]*+'?"
)
_GAP = re.compile(r"(?:[\s,]++|#.*)*+")
_KEY_PART = re.compile(rf"[ \t]*({STRING}|[\w-]+)[ \t]*(\.?)")
_SCALAR = re.compile(rf"{STRING}|[^,\]}}#\n]+")


class Layout:
    """The offset of each key, and the spelling of each value, in a text that is valid TOML."""

    def __init__(self, text: str) -> None:
        self.offsets: dict[Keys, int] = {}
        self.spellings: dict[Keys, str] = {}
        self._text, self._at = text, 0
        self._last_items: dict[Keys, int] = {}
        table: Keys = ()
        while next_character := self._peek():
            if next_character == "[":
                table = self._header()
            else:
                self._pair(table)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        match = pattern.match(self._text, self._at)
        assert match, "tomllib has accepted this text"
        self._at = match.end()
        return match

    def _peek(self) -> str:
        self._take(_GAP)
        return self._text[self._at : self._at + 1]

    def _key(self, keys: Keys, start: int) -> Keys:
        while True:
            part, dot = self._take(_KEY_PART).groups()
            keys += (tomllib.loads(f"key = {part}")["key"] if part[0] in "\"'" else part,)
            self.offsets.setdefault(keys, start)
            if not dot:
                return keys
            if keys in self._last_items:
                keys += (self._last_items[keys],)

    def _header(self) -> Keys:
        start = self._at
        brackets = 2 if self._text.startswith("[[", start) else 1
        self._at += brackets
        keys = self._key((), start)
        self._at += brackets
        if brackets == 2:
            self._last_items[keys] = self._last_items.get(keys, -1) + 1
            keys += (self._last_items[keys],)
        self.offsets[keys] = start
        return keys

    def _pair(self, table: Keys) -> None:
        keys = self._key(table, self._at)
        self._at += len("=")
        self._value(keys)

    def _value(self, keys: Keys) -> None:
        opening = self._peek()
        self.offsets.setdefault(keys, self._at)
        if opening not in "[{":
            self.spellings[keys] = self._take(_SCALAR)[0].strip()
            return
        self._at += 1
        position = 0
        while self._peek() not in "]}":
            if opening == "{":
                self._pair(keys)
            else:
                self._value((*keys, position))
            position += 1
        self._at += 1
