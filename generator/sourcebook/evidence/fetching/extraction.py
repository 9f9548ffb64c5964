"""Extracts the text of a download: a web page, a PDF or plain text.

Extraction runs in a subprocess with a time limit, since a small file can hang a parser for hours.
"""

import io
import re
import subprocess
import sys
from typing import NamedTuple

import webencodings

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.evidence.fetching.html_text import declared_charsets, html_text, refresh_target

_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.I)
_TEXT_TYPE = re.compile(r"text/.*|.*[/+](json|xml|yaml|x-yaml|toml|x-tex|octet-stream)|")
_MAY_BE_MARKUP = re.compile(r".*(html|xml|octet-stream)|", re.I)
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_REFUSED = 3  # The subprocess's exit status when it prints a reason instead of text.


class Extracted(NamedTuple):
    """A page's text or, if it has a `<meta>` refresh, the URL that it redirects to."""

    text: str = ""
    refresh_url: str = ""


class _Unreadable(Exception):
    """The reason why a download gives no text."""


def extract(content: bytes, content_type: str, url: str) -> Extracted:
    # -P keeps the project's own files off the import path.
    content_type = re.sub(r"[^ -~]", "", content_type)[:200]
    command = [sys.executable, "-P", "-m", __name__, content_type]
    try:
        done = subprocess.run(
            command,
            input=f"{url}\n".encode() + content,
            capture_output=True,
            timeout=limits.EXTRACTION_SECONDS,
        )
    except subprocess.TimeoutExpired:
        reason = f"reading it took longer than the limit of {limits.EXTRACTION_SECONDS} s"
    else:
        if done.returncode == 0 and len(done.stdout) <= limits.FILE_BYTES:
            refresh_url, _, text = done.stdout.decode().partition("\n")
            return Extracted(text, refresh_url)
        too_long = f"its text is larger than the limit of {limits.FILE_BYTES // 2**20} MiB"
        reasons = {0: too_long, _REFUSED: done.stdout[:300].decode(errors="replace")}
        reason = reasons.get(done.returncode, "the file is damaged, or in a form that is not read")
    raise Problem("fetch-failed", reason, "save its text as the snapshot yourself")


def _read(content: bytes, content_type: str, url: str) -> Extracted:
    kind = content_type.partition(";")[0].strip().lower()
    if content[:1024].lstrip().startswith(b"%PDF-") or kind == "application/pdf":
        text, if_empty = _pdf_text(content), "the PDF holds no text; it may be a scan"
    else:
        if not _TEXT_TYPE.fullmatch(kind):
            raise _Unreadable(f"it is {shorten(kind)}, and not HTML, PDF or text")
        text, if_empty = _decoded(content, content_type), "it holds no text"
        if "\0" in text[:4096]:
            raise _Unreadable("it is binary, and not HTML, PDF or text")
        if "html" in kind or (kind != "text/plain" and _HTML_START.match(text)):
            html = text
            text, if_empty = html_text(html), "the page holds no text; it may need JavaScript"
            if target := refresh_target(html, text, url):
                return Extracted(refresh_url=target)
    lines = (line.rstrip() for line in _CONTROLS.sub("", text).splitlines())
    if not (text := re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")):
        raise _Unreadable(if_empty)
    return Extracted(text + "\n")


def _decoded(content: bytes, content_type: str) -> str:
    """Decode as a browser does: by the byte-order mark, else the header, else the `<meta>` tag."""
    labels = re.findall(r"""charset\s*=\s*["']?([\w.:-]+)""", content_type, re.I)
    if _MAY_BE_MARKUP.fullmatch(content_type.partition(";")[0].strip()):
        labels += declared_charsets(content)
    label = next(filter(webencodings.lookup, labels), None)
    try:
        text, _ = webencodings.decode(content, label or "utf-8", "replace" if label else "strict")
    except UnicodeError:
        raise _Unreadable("it is not UTF-8 text, and names no other known charset") from None
    return str(text)


def _pdf_text(content: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import FileNotDecryptedError

    try:
        pages = PdfReader(io.BytesIO(content)).pages
        return "\n\n".join(page.extract_text() for page in pages)
    except FileNotDecryptedError:
        raise _Unreadable("the PDF is encrypted, and needs a password") from None


if __name__ == "__main__":
    try:
        # The first line of input is the page's URL. That of output is the refresh URL, if any.
        page_url = sys.stdin.buffer.readline().decode().strip()
        found = _read(sys.stdin.buffer.read(), sys.argv[1], page_url)
        sys.stdout.buffer.write(f"{found.refresh_url}\n{found.text}".encode())
    except _Unreadable as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(_REFUSED)
