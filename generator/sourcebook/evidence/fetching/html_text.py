"""Converts a web page to plain text with `| a | b |` table rows, and reads its `<meta>` tags."""

import re
from collections.abc import Iterator
from urllib.parse import urldefrag, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNREAD = "head, script, style, template, svg, iframe, nav, select, [role=navigation]"
_BLOCK = re.compile(
    r"p|div|h[1-6]|[uod]l|section|article|aside|header|footer|main|blockquote|fig\w+|details"
    r"|summary|form|fieldset|address|hr|table|caption|t[rdh]|pre|button"
)
_RAISED = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_SPACES = re.compile(r"[ \t\r\n\f]+")  # No-break spaces stay: they group thousands.
_WIDEST_SPAN = 50
_HEAD_BYTES = 2**16
# Ignore a UTF-16 label, as browsers do: a page that really was UTF-16 would not match this.
_CHARSET = re.compile(r"""(?:charset|encoding)\s*=\s*["']?(?!utf-16)([\w.:-]+)""", re.I)
_REFRESH = re.compile(
    r"""\s*([0-9.]+)[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.*))""", re.I | re.S
)
_LONGEST_STUB = 500  # A page with more characters than this is more than a redirect notice.


def declared_charsets(content: bytes) -> list[str]:
    """The charset labels in a page's `<meta>` tags and XML declaration."""
    head = content[:_HEAD_BYTES].decode("latin-1")
    metas = LexborHTMLParser(head).css("meta[charset], meta[http-equiv=content-type i]")
    tags = [meta.html or "" for meta in metas] + re.findall(r"^<\?xml[^>]*", head)
    return _CHARSET.findall(" ".join(tags))


def refresh_target(html: str, text: str, url: str) -> str:
    """The URL that a `<meta http-equiv="refresh">` redirects to, or an empty string.

    Two kinds are ignored. A delay of a minute or more is an automatic reload or a logout. A refresh
    inside `<noscript>`, on a page with real `text`, leads to an "enable JavaScript" notice.
    """
    tree = LexborHTMLParser(html)
    if len(text.strip()) > _LONGEST_STUB:
        tree.strip_tags(["noscript"])
    meta, base = tree.css_first("meta[http-equiv=refresh i]"), tree.css_first("base[href]")
    refresh = _REFRESH.match(meta.attributes.get("content") or "") if meta else None
    if not refresh or int(refresh[1].partition(".")[0][:9] or 0) >= 60:
        return ""
    if not (written := "".join(filter(None, refresh.groups()[1:])).strip()):
        return ""
    target = urljoin(urljoin(url, base.attributes["href"] if base else ""), written)
    return "" if urldefrag(target).url == urldefrag(url).url else "".join(target.splitlines())


def html_text(html: str) -> str:
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_UNREAD)):
        node.decompose()
    return _text(tree.root) if tree.root else ""


def _text(top: LexborNode) -> str:
    parts: list[str] = []
    pending: list[LexborNode | str] = [*reversed(list(top.iter(include_text=True)))]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.tag == "-text":
            words = _SPACES.sub(" ", node.text_content or "")
            if words := words.lstrip(" ") if not parts or parts[-1][-1:] in " \n" else words:
                parts.append(words)
        elif (whole := _as_a_whole(node)) is not None:
            parts.append(whole)
        else:
            before, after = _around(node.tag or "")
            pending += filter(None, [after])
            pending += list(node.iter(include_text=True))[::-1]
            pending += filter(None, [before])
    return "".join(parts)


def _around(tag: str) -> tuple[str, str]:
    if _BLOCK.fullmatch(tag):
        return "\n\n", "\n\n"
    return {"li": "\n- ", "br": "\n", "dt": "\n\n", "dd": "\n"}.get(tag, ""), ""


def _as_a_whole(node: LexborNode) -> str | None:
    if node.tag == "pre":
        return f"\n\n{node.text()}\n\n"
    if node.tag == "sup":
        # Keep a superscript apart from the number before it: 400<sup>2</sup> is not 4002.
        mark = _SPACES.sub(" ", node.text()).strip()
        return mark.translate(_RAISED) if re.fullmatch(r"[-−]?[0-9, ]+", mark) else f" {mark} "
    # A table that holds other tables is page layout, not data.
    if node.tag == "table" and not any(one.css_first("table") for one in node.iter()):
        return "\n\n" + "\n".join(_table_lines(node)) + "\n\n"
    return None


def _table_lines(table: LexborNode) -> Iterator[str]:
    """A cell that spans rows or columns is repeated in each, so that headings line up."""
    if caption := table.css_first("caption"):
        yield _one_line(caption) + "\n"
    from_above: dict[int, tuple[str, int]] = {}
    for row in table.css("tr"):
        cells = {column: text for column, (text, _) in from_above.items()}
        from_above = {at: (text, left - 1) for at, (text, left) in from_above.items() if left > 1}
        column = 0
        for cell in (one for one in row.iter() if one.tag in ("td", "th")):
            text, height = _one_line(cell), _span(cell, "rowspan")
            for _ in range(_span(cell, "colspan")):
                while column in cells:
                    column += 1
                cells[column] = text
                if height > 1:
                    from_above[column] = text, height - 1
        if any(cells.values()):
            yield "| " + " | ".join(cells.get(at, "") for at in range(max(cells) + 1)) + " |"


def _span(cell: LexborNode, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.attributes.get(name) or "")
    return min(max(int(digits[1]), 1), _WIDEST_SPAN) if digits else 1


def _one_line(cell: LexborNode) -> str:
    """Paragraphs are joined with `;`, so that `2` over `400 W` never reads as 2,400 W."""
    paragraphs = (_SPACES.sub(" ", part).strip() for part in re.split(r"\n\n|\n- ", _text(cell)))
    return "; ".join(filter(None, paragraphs)).replace("|", "\\|")
