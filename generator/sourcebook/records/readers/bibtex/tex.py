"""TeX as plain text, by pylatexenc. What is not understood stays as it was typed.

Left to its defaults, the library cuts text at `%` and drops `&` and unknown commands.
"""

import re
import unicodedata
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec
from pylatexenc.latex2text._defaultspecs import unicode_accents_list
from pylatexenc.latexwalker import LatexToken

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.records.readers.source_text import raised_or_lowered

_ACCENTS = dict(unicode_accents_list, t="\u0361", widehat="\u0302", widetilde="\u0303")
_SCRIPTS = {"textsuperscript": "^", "mkbibsuperscript": "^", "textsubscript": "_"}
_STYLE = re.compile(
    r"(text|math)(rm|sf|tt|bf|it|sl|sc|up|md|normal|cal|bb|frak|scr)?|mkbib(emph|italic|bold|acro)"
    r"|rm|sf|tt|bf|it|sl|sc|em|cal|emph|[a-z]{2}(shape|series|family)|[mh]box|underline|bm|autocap"
    r"|boldsymbol|operatorname|NoCaseChange|protect|relax|xspace|left|right|[bB]igg?[lr]?|[-/!@]"
)
_MORE_SYMBOLS = {
    "%": "%", "slash": "/", "textless": "<", "lt": "<", "textgreater": ">", "gt": ">",
    "textunderscore": "_", "textbar": "|", "textasciitilde": "~", "textasciicircum": "^",
    "textquotedbl": '"', "glqq": "„", "grqq": "“", "S": "§", "P": "¶", "pounds": "£", "euro": "€",
    "copyright": "©", "hyphen": "-", "adddot": ".", "TeX": "TeX", "LaTeX": "LaTeX",
    "BibTeX": "BibTeX",
}  # fmt: skip
# For each command: its arguments as pylatexenc writes them, and the text that they go into.
_COMMANDS: dict[str, tuple[str, str]] = {
    **{
        spec.macroname: ("", symbol.replace("{", "{{").replace("}", "}}"))
        for spec in latex2text.get_default_latex_context_db().iter_macro_specs()
        if isinstance(symbol := spec.simplify_repl, str) and not re.search("%|<[a-zA-Z]", symbol)
        if spec.macroname != "today"
    },
    **dict.fromkeys(["\\", "newline", "par", "addspace", "addnbspace"], ("", " ")),
    **{name: ("", symbol) for name, symbol in _MORE_SYMBOLS.items()},
    **dict.fromkeys([*_ACCENTS, *_SCRIPTS, "ensuremath"], ("{", "{0}")),
    **dict.fromkeys(["enquote", "mkbibquote"], ("*{", "“{1}”")),
    **dict.fromkeys(["cite", "citep", "citet", "mkbibbrackets"], ("{", "[{0}]")),
    **dict.fromkeys(["hspace", "vspace", "noopsort"], ("*{", "")),
    **dict.fromkeys(["frac", "tfrac", "dfrac", "nicefrac"], ("{{", "{0}/{1}")),
    "mkbibparens": ("{", "({0})"),
    "sqrt": ("[{", "{0}√({1})"),
    "href": ("{{", "{1} ({0})"),
    "texorpdfstring": ("{{", "{0}"),
    "textcolor": ("[{{", "{2}"),
}
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_LIGATURE_OR_BRACE = re.compile("|".join([*_LIGATURES, "[{}]"]))
_NEEDS_PARSER = re.compile(r"[\\$]|://")
_URL = re.compile(
    r"\\(?:url|path|nolinkurl|doi) ?\{([^{}]*)\}|(https?://(?:[^\s{}\\]|\\[_%&#~])++)"
)
_TEXT = re.compile(r"(?:(?!https?://)[^\\{}$\]])++")
_WITH_OPTIONS = re.compile(r"\\([A-Za-z]+)(?:\*|\[[^][{}]*\])+(?=\{)")
_FORMULA = re.compile(r"\$\$|\$(?=(\d)?)(?:[^$\\]++|\\.)++\$(?(1)(?!\d))")  # Not "$5 or $6".
_URL_ESCAPE = re.compile(r"\{\\([_%&#~$])\}|\\([_%&#~$])(?:\{\})?")
_URL_COMMAND = re.compile(r"(?:\\(?:url|doi) ?)?\{([^{}]*)\}")

_SYNTAX = macrospec.LatexContextDb()
_SYNTAX.add_context_category(
    "bibliography",
    macros=[macrospec.MacroSpec(name, arguments) for name, (arguments, _) in _COMMANDS.items()],
    specials=[macrospec.SpecialsSpec(at, macrospec.MacroStandardArgsParser("{")) for at in "^_"],
)
_SYNTAX.get_macro_spec("ensuremath").args_parser.args_math_mode = [True]


def plain_url(tex: str) -> str:
    """A URL, DOI or file name, in which `%`, `_` and `~` are themselves."""
    text = _URL_ESCAPE.sub(r"\1\2", " ".join(tex.split()))
    return match[1] if (match := _URL_COMMAND.fullmatch(text)) else text


def plain_text(tex: str) -> str:
    tex = " ".join(tex.split())
    if not _NEEDS_PARSER.search(tex):
        return " ".join(_with_ligatures(tex).split())
    try:
        nodes = _FieldParser(f"{{{tex} }}", _SYNTAX, tolerant_parsing=False).get_latex_nodes()[0]
    except latexwalker.LatexWalkerError:
        return tex
    return " ".join(_spell_all(nodes).split())


def is_known(command: str) -> bool:
    return command in _COMMANDS or bool(_STYLE.fullmatch(command))


def _takes_options(command: str) -> bool:
    """False for an unknown command, and for one such as `\\cite` whose options we do not read."""
    return is_known(command) and _COMMANDS.get(command, ("",))[0] != "{"


def _with_ligatures(text: str) -> str:
    return _LIGATURE_OR_BRACE.sub(lambda match: _LIGATURES.get(match[0], ""), text)


class _FieldParser(latexwalker.LatexWalker):  # type: ignore[misc]
    """The library's parser, for a field in which `%`, a URL and a lone `$` are ordinary text."""

    depth = 0

    def get_token(self, pos: int, environments: bool = True, **options: Any) -> Any:
        state = options.get("parsing_state")
        in_math = state and state.in_math_mode
        if url := _URL.match(self.s, pos):
            return LatexToken("char", plain_url(url[1] or url[2] or ""), pos, len(url[0]), "")
        if (command := _WITH_OPTIONS.match(self.s, pos)) and not _takes_options(command[1]):
            return LatexToken("macro", command[0][1:], pos, len(command[0]), "")  # Stays as typed.
        # `environments` is off when the library wants one character, as a command's argument.
        if environments and not in_math and (text := _TEXT.match(self.s, pos)):
            return LatexToken("char", _with_ligatures(text[0]), pos, len(text[0]), "")
        token = super().get_token(pos, environments=False, **options)
        is_money = token.arg == "$" and not in_math and not _FORMULA.match(self.s, token.pos)
        if token.tok == "char" and environments:
            token.arg = token.arg.replace("~", " ")
        if token.tok == "comment" or (token.tok == "mathmode_inline" and is_money):
            return LatexToken("char", self.s[token.pos], token.pos, 1, token.pre_space)
        return token

    def get_latex_nodes(self, *arguments: Any, **options: Any) -> Any:
        if self.depth > limits.NESTING + 1:
            message = f"braces are nested deeper than the limit of {limits.NESTING}"
            raise Problem("limit", message, "remove some of them")
        self.depth += 1
        nodes = super().get_latex_nodes(*arguments, **options)
        self.depth -= 1
        return nodes


def _spell_all(nodes: list[Any]) -> str:
    parts, keeps_braces = [""], False  # The arguments of an unknown command keep theirs.
    for node in nodes:
        if getattr(node, "macroname", "").endswith("frac") and parts[-1][-1:].isdigit():
            parts.append(" ")  # 2\frac12 is not 21/2.
        if keeps_braces and isinstance(node, latexwalker.LatexGroupNode):
            parts.append(f"{{{_spell(node)}}}")
        else:
            parts.append(_spell(node))
            keeps_braces = hasattr(node, "macroname") and not is_known(node.macroname)
    return "".join(parts)


def _spell(node: Any) -> str:
    if hasattr(node, "nodelist"):
        return _spell_all(node.nodelist)
    if not hasattr(node, "nodeargd"):
        return str(node.chars) if node else ""
    texts = [_spell(one) for one in node.nodeargd.argnlist] if node.nodeargd else []
    if isinstance(node, latexwalker.LatexSpecialsNode):
        return raised_or_lowered("".join(texts), node.specials_chars, in_formula=True)
    name = node.macroname
    if _STYLE.fullmatch(name):
        return ""
    if name not in _COMMANDS or (_COMMANDS[name][0] and not texts):
        return str(node.latex_verbatim())
    if name in _SCRIPTS:
        return raised_or_lowered(texts[0], _SCRIPTS[name])
    if name in _ACCENTS:
        letters = texts[0].replace("ı", "i").replace("ȷ", "j").strip()
        # The accent goes on the first letter, after any accent that it has already.
        accented = re.sub(r"(?<=.)(?![\u0300-\u036f])", _ACCENTS[name], letters, count=1)
        alone = str(node.latex_verbatim()) if name.isalpha() else name
        return unicodedata.normalize("NFC", accented) or alone
    if name == "sqrt" and texts[0]:
        texts[0] = raised_or_lowered(texts[0], "^", in_formula=True)
    if name.endswith("frac"):
        texts = [text if text.isalnum() else f"({text})" for text in texts]
    # TeX drops the space that ends a command's name, but a formula reads better with it.
    gap: str = node.macro_post_space if node.parsing_state.in_math_mode and not texts else ""
    return _COMMANDS[name][1].format(*texts) + gap
