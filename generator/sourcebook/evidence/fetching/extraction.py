"""The text of a download: a web page, a PDF or plain text.

It runs in a process of its own, which can be stopped: a small file can keep a parser busy for
hours.
"""

import codecs
import io
import re
import subprocess
import sys
from contextlib import suppress

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, shorten

_CHARSET = re.compile(rb"charset\s*=\s*[\"']?([\w.:-]{1,40})", re.I)
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.I)
_TEXT_TYPE = re.compile(r"text/.*|.*[/+](json|xml|yaml|x-yaml|toml|x-tex|octet-stream)|")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_REFUSED = 3  # The exit status with which the reason is on standard output.


class _Unreadable(Exception):
    pass


def extract(content: bytes, content_type: str) -> str:
    # -P keeps the project's own files off the import path.
    command = [sys.executable, "-P", "-m", __name__, re.sub(r"[^ -~]", "", content_type)[:200]]
    try:
        done = subprocess.run(
            command, input=content, capture_output=True, timeout=limits.EXTRACTION_SECONDS
        )
    except subprocess.TimeoutExpired:
        reason = f"reading it took longer than the limit of {limits.EXTRACTION_SECONDS} s"
    else:
        if done.returncode == 0 and len(done.stdout) <= limits.FILE_BYTES:
            return done.stdout.decode()
        too_long = f"its text is larger than the limit of {limits.FILE_BYTES // 2**20} MiB"
        reasons = {0: too_long, _REFUSED: done.stdout[:300].decode(errors="replace")}
        reason = reasons.get(done.returncode, "the file is damaged, or in a form that is not read")
    raise Problem("fetch-failed", reason, "save its text as the snapshot yourself")


def _text(content: bytes, content_type: str) -> str:
    kind = content_type.partition(";")[0].strip().lower()
    if content[:1024].lstrip().startswith(b"%PDF-") or kind == "application/pdf":
        text, if_empty = _pdf_text(content), "the PDF holds no text; it may be a scan"
    else:
        text, if_empty = _decoded(content, content_type), "it holds no text"
        if not _TEXT_TYPE.fullmatch(kind) or "\0" in text[:4096]:
            raise _Unreadable(f"it is {shorten(kind) or 'binary'}, and not HTML, PDF or text")
        if "html" in kind or (kind != "text/plain" and _HTML_START.match(text)):
            from sourcebook.evidence.fetching.html_text import html_text

            text, if_empty = html_text(text), "the page holds no text; it may need JavaScript"
    lines = (line.rstrip() for line in _CONTROLS.sub("", text).splitlines())
    if not (text := re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")):
        raise _Unreadable(if_empty)
    return text + "\n"


def _decoded(content: bytes, content_type: str) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    # Text that is valid UTF-8 is hardly ever anything else, whatever the server says.
    with suppress(UnicodeDecodeError):
        return content.decode("utf-8-sig")
    if named := _CHARSET.search(content_type.encode()) or _CHARSET.search(content[:4096]):
        with suppress(LookupError, UnicodeError):
            # Browsers read these two as Windows-1252.
            if (name := codecs.lookup(named[1].decode()).name) not in ("iso8859-1", "ascii"):
                return content.decode(name, "replace")
    return content.decode("cp1252", "replace")


def _pdf_text(content: bytes) -> str:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    try:
        pages = PdfReader(io.BytesIO(content)).pages
        return "\n\n".join(page.extract_text() for page in pages)
    except (DependencyError, FileNotDecryptedError):
        raise _Unreadable("the PDF is encrypted") from None


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(_text(sys.stdin.buffer.read(), sys.argv[1]).encode())
    except _Unreadable as error:
        sys.stdout.buffer.write(str(error).encode())
        sys.exit(_REFUSED)
