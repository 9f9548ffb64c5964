"""Slugs, ways to compare names, and names that every file system accepts."""

import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Container
from functools import lru_cache

# The ids of sections, tables, figures and equations start so. No source's id should.
ANCHOR_KINDS = "sec|tbl|fig|eq"
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)|.*\.(html|json)$", re.I)
_PORTABLE = re.compile(r"\w(?:[\w.+-]{0,58}[\w+-])?")


def slug(name: str) -> str:
    """A name in lower case with hyphens, for ids and URLs: `Command R+` gives `command-r-plus`."""
    letters = unicodedata.normalize("NFKD", name.replace("+", " plus "))
    # Remove accents from Latin letters only. In other scripts they distinguish words.
    bare = unicodedata.normalize("NFC", re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", letters))
    return re.sub(r"[\W_]+", "-", bare.lower()).strip("-")


def folded(name: str) -> str:
    """Equal for names that some file systems take for one, such as `Birch` and `birch`."""
    return unicodedata.normalize("NFC", name.casefold())


def unpadded(label: str) -> str:
    """`P4` for `P04`. Readers take the two for one label."""
    return re.sub(r"(?<![0-9])0+(?=[0-9])", "", label)


def normal_path(written: str) -> str:
    """A path from a setting, with forward slashes and without `./`."""
    return posixpath.normpath(written.replace("\\", "/"))


def heading_anchor(text: str) -> str:
    """The anchor that GitHub gives a heading."""
    kept = (c for c in text.strip().lower() if c in " -_" or unicodedata.category(c)[0] in "LMN")
    return "".join(kept).replace(" ", "-")


def unused(name: str, taken: Container[str], first: int = 1) -> str:
    """`name`, or else the first of `name-1`, `name-2`, … that is not taken."""
    candidate = name
    while candidate in taken:
        candidate, first = f"{name}-{first}", first + 1
    return candidate


@lru_cache(maxsize=2**14)
def natural_key(text: str) -> tuple[tuple[str, int, str], ...]:
    """A sort key that puts `2-chips` before `10-ratios` and ignores letter case."""
    parts = re.findall(r"([^0-9]*)0*([0-9]*)", text.casefold())
    return tuple([(words, len(digits), digits) for words, digits in parts])


def portable_path(name: str) -> str:
    """`name` if it is a valid path on Windows, macOS and Linux; else its slug and a hash."""
    parts = name.split("/")
    if (
        len(name) <= 120
        and all(_PORTABLE.fullmatch(part) and not _RESERVED.match(part) for part in parts)
        and unicodedata.is_normalized("NFC", name)
    ):
        return name
    return slug_with_digest(name)


def slug_with_digest(name: str) -> str:
    """A short slug that differs for each name, even for `WRI` and `wri`."""
    digest = hashlib.sha256(name.encode()).hexdigest()[:8]
    return f"{slug(name)[:48].rstrip('-')}-{digest}".lstrip("-")
