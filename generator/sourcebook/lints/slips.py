"""Detects typos ("slips") in keys.

`bandwith` is a typo of `bandwidth`, but `fp4` is none of `fp8`, nor `height` of `weight`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

_LONGEST_KEY = 60
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+|\d+|[^\w\s-]")
# Letters that are mistaken for each other: neighbours on the keyboard, and like sounds.
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUNDS = ("aeiouy", "cs", "ck", "sz")
# Real words that differ by one letter from a common key, and so are never called typos.
_REAL_WORDS = frozenset(
    {"tile", "tiles", "tittle", "statue", "statues", "quota", "quite", "basic", "bases", "basin"}
    | {"valve", "vale", "not", "mode", "model", "modal", "count", "county", "country", "form"}
    | {"from", "plan", "plane", "plant", "planet", "char", "chart", "trail", "trial", "lose"}
    | {"cost", "coast", "size", "seize", "time", "timer", "unit", "until", "rang", "sore", "event"}
    | {"contact", "contract", "content", "context", "stable", "state", "stage", "stat", "start"}
)


@lru_cache(maxsize=8192)
def _words(key: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(key))


def _letters(key: str) -> str:
    return "".join(_words(key))


def is_slip(key: str, meant: str) -> bool:
    """Whether `key` differs from `meant` in case and separators, or by one slip in one word."""
    words, others = _words(key), _words(meant)
    if [word for word in words if word.isdigit()] != [word for word in others if word.isdigit()]:
        return False
    if _letters(key) == _letters(meant):
        return bool(words)
    if len(words) != len(others):
        return False
    differing = [pair for pair in zip(words, others, strict=True) if pair[0] != pair[1]]
    return len(differing) == 1 and _is_slip_of_word(*differing[0])


def _is_slip_of_word(word: str, meant: str) -> bool:
    if len(meant) < 4 or word in _REAL_WORDS:
        return False
    at = next((at for at, letter in enumerate(word) if letter != meant[at : at + 1]), len(word))
    typed, right = word[at:], meant[at:]
    if len(typed) == len(right) and typed[:2] == right[1::-1] and typed[2:] == right[2:]:
        return True
    # Another first letter makes another word (`height`) or another prefix (`pflops`).
    if at == 0:
        return len(meant) >= 8 and typed == right[1:]
    if typed[1:] == right or typed == right[1:]:
        # `gibps` is not `gbps`.
        return not (at == 1 and word[0] in "kmgtpe" and "ib" in (typed[:2], right[:2]))
    if typed[1:] != right[1:] or len(meant) < 5:
        return False
    pair = typed[0] + right[0]
    are_neighbours = any(pair in row or pair[::-1] in row for row in _KEYBOARD)
    return len(meant) >= 7 or are_neighbours or any(set(pair) <= set(one) for one in _SOUNDS)


class SlipIndex:
    """Finds the keys that a given key may be a typo of, without comparing it with all of them.

    Each key is indexed under every spelling that lacks one of its letters.
    """

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._keys: dict[str, list[str]] = {}
        for key in keys:
            self.add(key)

    def add(self, key: str) -> None:
        for remnant in _remnants(key):
            alike = self._keys.setdefault(remnant, [])
            if len(alike) < 8:
                alike.append(key)

    def meant_by(self, key: str) -> list[str]:
        near = (other for remnant in _remnants(key) for other in self._keys.get(remnant, ()))
        return [other for other in dict.fromkeys(near) if other != key and is_slip(key, other)]


def _remnants(key: str) -> list[str]:
    if len(key) > _LONGEST_KEY:
        return []
    letters = _letters(key)
    cuts = (at for at, letter in enumerate(letters) if not letter.isdigit())
    return [letters, *(letters[:at] + letters[at + 1 :] for at in cuts)]
