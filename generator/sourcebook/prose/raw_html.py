"""Finds the ids, URLs and plain text in a chapter's raw HTML."""

import html
import re
from collections.abc import Callable, Iterator

_NOT_MARKUP = r"<!--.*?(?:-->|\Z)|<[?!][^<>]*+>"
_OPENING = r"""<(?P<name>[a-z][^\s/<>]*+)(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)>"""
# Matches a tag or a comment. A script, style or textarea is matched with its content.
_TAG = re.compile(
    rf"{_NOT_MARKUP}|</[a-z][^<>]*+>|(?:(?=<(?P<raw>script|style|textarea)\b)|){_OPENING}"
    r"(?(raw).*?(?:</(?P=raw)>|\Z))",
    re.I | re.S,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_CODE = re.compile(r"<(pre|code)\b.*?(?:</\1>|\Z)", re.I | re.S)
_WHOLE = re.compile(r"(\S(?:.*\S)?)", re.S)
# In a `srcset`, each address may have a size after it: `a.png 1x, b.png 2x`.
_CANDIDATE = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,|[^,]*+)")
_ADDRESSES = {"href": _WHOLE, "src": _WHOLE, "poster": _WHOLE, "srcset": _CANDIDATE}
_NOT_IN_SITE = re.compile(r"[a-z][a-z0-9+.-]*:|//|#$", re.I)


def ids_in(markup: str) -> list[str]:
    values = (
        markup[start:end] for name, start, end in _attributes(markup) if name in ("id", "name")
    )
    return [html.unescape(value) for value in values if value]


def addresses_in(markup: str) -> Iterator[tuple[str, int, int]]:
    """Yield each URL that points into the site, with its start and end."""
    for name, start, end in _attributes(markup):
        for match in _ADDRESSES[name].finditer(markup, start, end) if name in _ADDRESSES else ():
            if not _NOT_IN_SITE.match(url := html.unescape(match[1])):
                yield url, *match.span(1)


def with_addresses(markup: str, new: Callable[[str], str]) -> str:
    """Replace each URL that points into the site with `new(url)`. An empty result keeps it."""
    parts, done = [], 0
    for url, start, end in addresses_in(markup):
        # Escape the characters that could end the attribute, whether or not it is quoted.
        safe = re.sub(r"""[ "'>]""", lambda one: f"%{ord(one[0]):02X}", new(url))
        parts += [markup[done:start], safe or markup[start:end]]
        done = end
    return "".join(parts) + markup[done:]


def without_markup(markup: str) -> str:
    """Replace each character of tags, comments, scripts and code with NUL."""

    def blank(match: re.Match[str]) -> str:
        return "\0" * len(match[0])

    return _TAG.sub(blank, _CODE.sub(blank, markup))


def _attributes(markup: str) -> Iterator[tuple[str, int, int]]:
    """The name of each attribute that has a value, with the start and end of that value."""
    for tag in _TAG.finditer(markup):
        for match in _ATTRIBUTE.finditer(markup, *tag.span("attributes")) if tag["name"] else ():
            if match.lastindex and match.lastindex > 1:
                yield match[1].lower(), *match.span(match.lastindex)
