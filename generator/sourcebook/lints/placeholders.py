"""Finds `TODO`, `%s` and the like in text, outside code and URLs."""

import re

# A quick first test: most text matches none of these, and skips the slow pattern below.
_SIGNS = re.compile(
    r"%[sd]\b|%\(|\{[0-9]?\}|\?\?\?|T(?:ODO|BD|KTK)|FIXME|XXX\Z|CHANGEME|PLACEHOLDER|m [Ii]psum"
    r"|\[(?i:citation n|object O|insert )|<(?i:insert )"
)
_PLACEHOLDER = re.compile(
    r"(?P<skip>(?s:```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|<(?:code|pre)\b.*?(?:</(?:code|pre)>|\Z))"
    r"|``[^\n]{1,500}?``|`[^`]{1,500}`|(?m:^(?: {4}|\t)(?![-*+ ]*[-*+] ).*)|\{\{[^{}]*\}\}"
    r"|(?:://|\bwww\.|\bmailto:|\barn:)\S+|\]\([^()\s]*\))"
    r"|(?<![\w%/=])(?<![0-9] )(?<!%[YymbB].)%(?:\(\w{1,40}\))?[sd](?![\w%/]|.%[YymbB])"
    r"|(?<![\w/.-])(?:TODO|TBD|FIXME|TKTK|CHANGEME|PLACEHOLDER)(?![\w/]|[.-]\w)"
    r"|\AXXX\Z"  # Within text it mostly stands for the digits in a pattern of names.
    r"|(?<!\S)(?:\{[0-9]?\}|\?\?\?(?!\+? [a-z]+\b))(?![^\s.,;:])"
    r"|(?i:\blorem ipsum\b|\[citation needed\]|\[object Object\]"
    r"|[\[<]insert [^\[\]<>\n]{1,60}[\]>](?!\())"
)


def first_placeholder(text: str) -> str:
    if not _SIGNS.search(text):
        return ""
    return next((match[0] for match in _PLACEHOLDER.finditer(text) if not match["skip"]), "")
