"""The ids and the relative addresses in a chapter's raw HTML."""

import html
import re
from collections.abc import Callable

_NOT_MARKUP = r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1>|\Z)"
_TAG = re.compile(rf"{_NOT_MARKUP}|(?P<tag><[a-z][^<>]*>)", re.I | re.S)
_ID = re.compile(r"""\s(?:id|name)=["']?([^\s"'<>]+)""", re.I)
_ADDRESS = re.compile(
    r"""(\s(?:href|src|poster)=)(["'])((?![a-z][a-z0-9+.-]*:|/|#["'])[^"']+)\2""", re.I
)


def ids_in(markup: str) -> list[str]:
    return [one for tag in _TAG.finditer(markup) for one in _ID.findall(tag["tag"] or "")]


def addresses_in(markup: str) -> list[str]:
    tags = (tag["tag"] or "" for tag in _TAG.finditer(markup))
    return [html.unescape(match[3]) for tag in tags for match in _ADDRESS.finditer(tag)]


def with_addresses(markup: str, new: Callable[[str], str]) -> str:
    """`markup` with each relative address replaced, unless `new` gives nothing for it."""

    def address(match: re.Match[str]) -> str:
        return f"{match[1]}{match[2]}{new(html.unescape(match[3])) or match[3]}{match[2]}"

    return _TAG.sub(lambda tag: _ADDRESS.sub(address, tag[0]) if tag["tag"] else tag[0], markup)
