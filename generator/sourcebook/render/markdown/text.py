"""Escapes and quotes text, so that a Markdown parser does not read it as markup."""

import re

_MARKUP = re.compile(
    r"[\\`*\[\]]|(?<![^\W_])_|_(?![^\W_])|<(?=\S)|&(?=#?\w+;)|~(?![0-9])|\$(?=.*\$)|!$|#(?=#*$)"
)
_BLOCK_START = re.compile(
    r"^(?:[0-9]{1,9}(?=[.)](?:\s|$))|(?=#+(?:\s|$)|>|[-+](?:\s|$)|[-=:| ]{2,}$|=$))", re.M
)


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", re.sub(r"\s*[\n\r]\s*", " ", text))


def plain_start(text: str) -> str:
    """Escape what would start a list, heading or quote at the start of a line, such as `1.`."""
    return _BLOCK_START.sub(r"\g<0>\\", text)


def longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def fenced(text: str, language: str) -> str:
    fence = "`" * max(3, longest_ticks(text) + 1)
    return f"{fence}{language.replace('`', '')}\n{text.removesuffix(chr(10))}\n{fence}"


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def destination(url: str) -> str:
    return re.sub(r"[()\\]|&(?=#?\w+;)", r"\\\g<0>", url)
