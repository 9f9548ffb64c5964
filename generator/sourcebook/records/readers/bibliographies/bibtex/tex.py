"""TeX as plain text, by pylatexenc. What is not understood stays as it was typed."""

import re
import unicodedata
from itertools import starmap
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec
from pylatexenc.latex2text._defaultspecs import unicode_accents_list

from sourcebook.records.readers.bibliographies.source_text import raised_or_lowered

_ACCENTS = dict(unicode_accents_list, t="\u0361", widehat="\u0302", widetilde="\u0303")
# Commands that add no text. The library drops them, and keeps the group that follows.
_STYLE = (
    r"(text|math)(rm|sf|tt|bf|it|sl|sc|up|md|normal|cal|bb|frak|scr)?|mkbib(emph|italic|bold|acro)"
    r"|rm|sf|tt|bf|it|sl|sc|em|cal|emph|[a-z]{2}(shape|series|family)|[mh]box|underline|bm|autocap"
    r"|boldsymbol|operatorname|NoCaseChange|protect|relax|xspace|left|right|[bB]igg?[lr]?|[-/!@]"
)
_SYMBOLS = {
    spec.macroname: symbol
    for spec in latex2text.get_default_latex_context_db().iter_macro_specs()
    # The library's table also has templates, placeholders such as `<ref>`, and today's date.
    if isinstance(symbol := spec.simplify_repl, str) and not re.search("%|<[a-zA-Z]", symbol)
    if spec.macroname not in ("today", "-")
} | {
    "%": "%", "slash": "/", "textless": "<", "lt": "<", "textgreater": ">", "gt": ">",
    "textunderscore": "_", "textbar": "|", "textasciicircum": "^", "textquotedbl": '"',
    "glqq": "„", "grqq": "“", "S": "§", "P": "¶", "pounds": "£", "euro": "€", "copyright": "©",
    "hyphen": "-", "adddot": ".", "newline": " ", "par": " ", "addspace": " ", "addnbspace": " ",
    "TeX": "TeX", "LaTeX": "LaTeX", "BibTeX": "BibTeX",
}  # fmt: skip
_SCRIPTS = {"textsuperscript": "^", "mkbibsuperscript": "^", "textsubscript": "_"}
# For each command: its arguments (`{` required, `[` and `*` optional), and the text they go into.
_COMMANDS = {
    **dict.fromkeys([*_ACCENTS, *_SCRIPTS], ("{", "{0}")),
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
# Matches the name of each command that is understood.
KNOWN = re.compile(
    "|".join([_STYLE, *map(re.escape, [*_SYMBOLS, *_COMMANDS, "ensuremath", *"()[]"])])
)

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "~": " "}
_GROUP = r"\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\])*+\})*+\}"  # `{…}`, with one more level inside.
_URL_OR_COMMAND = re.compile(
    r"\\(?:url|path|nolinkurl|doi) ?\{(?P<url>[^{}]*)\}|(?P<bare>https?://([^\s{}\\]|\\[_%&#~])++)"
    rf"|(?P<known>\\(?!cite[pt]?[*[])({KNOWN.pattern})(?!(?<=[a-zA-Z])[^\W\d_]))"
    # An unknown command with its arguments, or with the rest of the field if they nest deeper.
    rf"|\\[A-Za-z]+ ?((\*|\[[^][{{}}]*\])*{_GROUP})*(\{{.*)?|\\.|%"
)
_FORMULA_OR_SIGN = re.compile(
    r"(?P<formula>(\$\$?)(?=(\d)?)(\\.|[^$\\])++\2(?(3)(?!\d))"  # `$x$`, but not `$5 or $6`.
    rf"|\\[([](\\[^][()]|[^\\])*+\\[])]|\\ensuremath ?{_GROUP})"  # `\(x\)`, `\[x\]`
    r"|\\.|[$^_~]|---?|``|''"
)
_URL_ESCAPE = re.compile(r"\{\\([_%&#~$])\}|\\([_%&#~$])(?:\{\})?")
_URL_COMMAND = re.compile(r"(?:\\(?:url|doi) ?)?\{([^{}]*)\}")
# Characters are hidden from the parser as lone surrogates, which no decoded file can hold.
_HIDE = {ord(sign): 0xD800 + ord(sign) for sign in "\\{}[]$%^_~-`' "}
_SHOW = {hidden: sign for sign, hidden in _HIDE.items()}
_SPACE = " ".translate(_HIDE)  # The parser drops an ordinary one after a command.


def plain_url(tex: str) -> str:
    """A URL, DOI or file name, in which `%`, `_` and `~` are themselves."""
    text = _URL_ESCAPE.sub(r"\1\2", " ".join(tex.split()))
    return match[1] if (match := _URL_COMMAND.fullmatch(text)) else text


def plain_text(tex: str) -> str:
    tex = " ".join(tex.split())
    text = _FORMULA_OR_SIGN.sub(_typeset_signs, _URL_OR_COMMAND.sub(_hide_non_tex, tex))
    if not re.search(r"[\\$]", text):  # Most fields have only braces, and the parser is slow.
        return " ".join(re.sub("[{}]", "", text).translate(_SHOW).split())
    text = re.sub(r"(\d)(?=[{$]*\\[a-z]*frac)", r"\1" + _SPACE, text)  # 2\frac12 is not 21/2.
    try:
        text = _CONVERTER.latex_to_text(
            f"{{{text} }}", latex_context=_SYNTAX, tolerant_parsing=False
        )
    except (latexwalker.LatexWalkerError, RecursionError):
        return tex
    return " ".join(text.translate(_SHOW).split())


def _hide_non_tex(match: re.Match[str]) -> str:
    """Left to itself, the library cuts text at `%`, drops unknown commands and alters URLs."""
    if (url := match["url"] or match["bare"]) is not None:
        return "{" + plain_url(url).translate(_HIDE) + "}"
    return match["known"] or match[0].translate(_HIDE)


def _typeset_signs(match: re.Match[str]) -> str:
    """Outside a formula, `--` is a dash, and `^`, `_` and a lone `$` are ordinary characters."""
    if formula := match["formula"]:
        # TeX drops the space that ends a symbol's name, but a formula reads better with it.
        spaced = re.sub(r"\\(\w+) ", lambda one: one[0] + "{} " * (one[1] in _SYMBOLS), formula)
        return re.sub(r"(?<!\\)~", _SPACE, spaced)
    return match[0] if match[0][0] == "\\" else _LIGATURES.get(match[0], match[0]).translate(_HIDE)


def _command(node: Any, l2tobj: Any) -> str:
    """The text of one of `_COMMANDS`. The library passes its converter by the name `l2tobj`."""
    name, typed = node.macroname, str(node.latex_verbatim())
    if not node.nodeargd:  # It is itself another command's argument, as in `x^\bar y`.
        return typed
    texts = [l2tobj.node_to_text(argument) for argument in node.nodeargd.argnlist]
    if name in _SCRIPTS:
        return raised_or_lowered(texts[0].translate(_SHOW), _SCRIPTS[name])
    if name in _ACCENTS:
        letters = texts[0].replace("ı", "i").replace("ȷ", "j").strip()
        # The accent goes on the first letter, after any accent that it has already.
        accented = re.sub(r"(?<=.)(?![\u0300-\u036f])", _ACCENTS[name], letters, count=1)
        return unicodedata.normalize("NFC", accented) or (typed if name.isalpha() else name)
    if name == "sqrt" and texts[0]:
        texts[0] = raised_or_lowered(texts[0], "^", in_formula=True)
    if name.endswith("frac"):
        texts = [text if text.isalnum() else f"({text})" for text in texts]
    return _COMMANDS[name][1].format(*texts)


def _script(node: Any, l2tobj: Any) -> str:
    return raised_or_lowered(l2tobj.node_arg_to_text(node, 0), node.specials_chars, in_formula=True)


_SYNTAX, _TEXTS = macrospec.LatexContextDb(), macrospec.LatexContextDb()
_SYNTAX.add_context_category(
    "bibliography",
    macros=[macrospec.MacroSpec(name, arguments) for name, (arguments, _) in _COMMANDS.items()],
    specials=[macrospec.SpecialsSpec(at, macrospec.MacroStandardArgsParser("{")) for at in "^_"],
)
_TEXTS.add_context_category(
    "bibliography",
    macros=starmap(
        latex2text.MacroTextSpec, (_SYMBOLS | dict.fromkeys(_COMMANDS, _command)).items()
    ),
    specials=[latex2text.SpecialsTextSpec(at, _script) for at in "^_"],
)
_CONVERTER = latex2text.LatexNodes2Text(_TEXTS, strict_latex_spaces=True)
