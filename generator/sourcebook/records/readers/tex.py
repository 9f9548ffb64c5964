"""TeX as plain text. What is not understood stays as it was typed.

The symbols are pylatexenc's. Its converter is not used: it cuts text at `%`, drops `&` and
unknown commands, and turns `\\today` into the date.
"""

import re
import unicodedata
from functools import cache

from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped]

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckbt",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328"
        "\u0331\u0361",
        strict=True,
    )
)
_STYLE = re.compile(
    r"(?:text|math)(?:rm|sf|tt|bf|it|sl|sc|up|md|normal|cal|bb|frak|scr|superscript|subscript)?"
    r"|rm|sf|tt|bf|it|sl|sc|em|cal|emph|[a-z]{2}(?:shape|series|family)|[mh]box|underline|bm"
    r"|boldsymbol|operatorname|ensuremath|NoCaseChange|protect|relax|xspace|left|right|[bB]igg?[lr]?"
)
_MORE_SYMBOLS = {
    **{mark: mark for mark in "&%$#_{}"},
    **dict.fromkeys("-/!@", ""),
    **dict.fromkeys([*" ,;:\\", "newline", "par", "quad"], " "),
    **{name: name for name in ("TeX", "LaTeX", "BibTeX")},
    "slash": "/",
    "textless": "<",
    "textgreater": ">",
    "textunderscore": "_",
    "textbar": "|",
    "textasciitilde": "~",
    "textasciicircum": "^",
}
# What stands before and after each argument of a command.
_FRAMES = {
    "sqrt": [("√(", ")")],
    "frac": [("(", ")"), ("/(", ")")],
    "enquote": [("“", "”")],
    **{name: [("[", "]")] for name in ("cite", "citep", "citet")},
}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_HAS_TEX = re.compile(r"[\\{}$~]|--|``|''")
_LETTER = r"[^\W\d_]|\\[ij](?![A-Za-z]) ?"
_TOKEN = re.compile(
    r"\\(?:url|path|nolinkurl|doi) ?\{(?P<url>[^{}]*)\}"
    r"|\\href ?\{(?P<target>[^{}]*)\} ?\{"
    r"|(?P<bare_url>https?://(?:[^\s{}\\]|\\[_%&#~])+)"
    r"|\\(?:[hv]space\*?|noopsort) ?\{[^{}]*\}"
    r"|\\(?P<accent>[`'^~=.\"]|[urHvdckbt](?![A-Za-z])) ?"
    rf"(?:\{{(?P<braced>{_LETTER}|)\}}|(?P<letter>{_LETTER}))"
    r"|\\(?P<command>[A-Za-z]+|.)(?P<gap> ?)"
    r"|(?P<script>[_^])\{(?=[^{}]*[-+*/, ]|[^{}]*\{)"
    r"|---?|``|''|[{}~]|\$\$?"
)
_MATH_END = re.compile(r"(?:[^$\\]++|\\.)++\$")
_URL_ESCAPE = re.compile(r"\{\\([_%&#~$])\}|\\([_%&#~$])(?:\{\})?")
_URL_COMMAND = re.compile(r"(?:\\(?:url|doi) ?)?\{([^{}]*)\}")


def plain_url(tex: str) -> str:
    """A URL, DOI or file name, in which `%`, `_` and `~` are themselves."""
    text = _URL_ESCAPE.sub(r"\1\2", " ".join(tex.split()))
    return match[1] if (match := _URL_COMMAND.fullmatch(text)) else text


def plain_text(tex: str) -> str:
    text = " ".join(tex.split())
    if not _HAS_TEX.search(text):
        return text
    return " ".join(_TOKEN.sub(_Decoder().replace, text).split())


@cache
def _symbols() -> dict[str, str]:
    specs = get_default_latex_context_db().iter_macro_specs()
    known = {spec.macroname: spec.simplify_repl for spec in specs if spec.macroname != "today"}
    return {
        name: symbol
        for name, symbol in known.items()
        if isinstance(symbol, str) and symbol and "%" not in symbol
    } | _MORE_SYMBOLS


def is_known(command: str) -> bool:
    return command in _symbols() or command in _ACCENTS or bool(_STYLE.fullmatch(command))


class _Decoder:
    def __init__(self) -> None:
        self.in_math = False
        self.frames: list[tuple[str, str]] = []  # For the groups that start at `frames_at`.
        self.frames_at = -1
        self.groups: list[tuple[str, list[tuple[str, str]]]] = []  # Closing text, further frames.

    def replace(self, match: re.Match[str]) -> str:
        token = match[0]
        if (url := match["url"] or match["bare_url"]) is not None:
            return plain_url(url)
        if match["target"] is not None:
            self.groups.append((f" ({plain_url(match['target'])})", []))
            return ""
        if accent := match["accent"]:
            letter = (match["braced"] or match["letter"] or "").strip("\\ ")
            return unicodedata.normalize("NFC", letter + _ACCENTS[accent]) if letter else accent
        if match["command"]:
            return self._command(match)
        if script := match["script"]:
            self.groups.append((")" if self.in_math else "", []))
            return script + ("(" if self.in_math else "")
        if token == "{":
            frames = self.frames if match.start() == self.frames_at else []
            opening, closing = frames[0] if frames else ("", "")
            self.groups.append((closing, frames[1:]))
            return opening
        if token == "}":
            closing, self.frames = self.groups.pop() if self.groups else ("", [])
            self.frames_at = match.end()
            return closing
        if token[0] == "$":
            return self._dollar(match)
        return token if self.in_math and token == "''" else _LIGATURES.get(token, "")

    def _command(self, match: re.Match[str]) -> str:
        name, gap = match["command"], match["gap"]
        if name in "()[]":
            self.in_math = name in "(["
            return gap
        if _STYLE.fullmatch(name):
            return ""
        if name not in _FRAMES and name in _symbols():
            # TeX drops the space that ends a command's name, but a formula reads better with it.
            return _symbols()[name] + (gap if self.in_math or not name.isalpha() else "")
        self.frames, self.frames_at = _FRAMES.get(name, [("{", "}")] * 9), match.end()
        has_group = match.string.startswith("{", match.end())
        return "" if name in _FRAMES and has_group else match[0]

    def _dollar(self, match: re.Match[str]) -> str:
        if not self.in_math:
            text, start = match.string, match.end()
            end = _MATH_END.match(text, start)
            # In "$5 and $6" the signs are currency.
            if not end or (text[start].isdigit() and text[end.end() : end.end() + 1].isdigit()):
                return match[0]
        self.in_math = not self.in_math
        return ""
