"""Makes record pages without MkDocs, which is too slow for thousands of pages.

The theme renders one page with placeholders, the frame. Each record's page is a filled-in copy.
"""

import json
import re
from html import escape
from pathlib import Path

from sourcebook.link import addresses
from sourcebook.records.model import Record

TITLE, BODY = "sb7d2a9title", "<h1>sb7d2a9body</h1>"
_FOLDER = "sb7d2a9folder"


def frame_page(record: Record) -> str:
    """The path of a record's frame. Links are relative, so each folder depth needs its own."""
    depth = addresses.record_page(record.key).count("/") - 2
    return f"{addresses.collection_folder(record.collection)}/{(_FOLDER + '/') * depth}index.md"


def is_frame(path_or_url: str) -> bool:
    return _FOLDER in path_or_url


def drop_from_search(index: Path) -> None:
    """Remove frames from the index of MkDocs's search plugin, which cannot exclude a page."""
    if index.is_file() and _FOLDER in (text := index.read_text("utf-8")):
        data = json.loads(text)
        data["docs"] = [one for one in data["docs"] if not is_frame(one["location"])]
        data.pop("index", None)  # A prebuilt index includes them. The browser rebuilds it.
        index.write_text(json.dumps(data, separators=(",", ":")), "utf-8")


class Frame:
    """A themed page with placeholders for a record's title, body and folder."""

    def __init__(self, html: str) -> None:
        # The theme's indentation is half of its bytes, and is repeated for every record.
        if "<pre" not in html and "<textarea" not in html:
            html = re.sub(r"\s*\n\s*", "\n", html)
        self._pieces = re.split(f"({TITLE}|{BODY}|{_FOLDER}(?:/{_FOLDER})*)", html)
        self._encoded = [piece.encode() for piece in self._pieces]

    def stamp(self, record: Record, url: str, body: str) -> bytes:
        filling = {TITLE: escape(record.name).encode(), BODY: body.encode()}
        folder = url.rpartition("/")[0].split("/", 2)[2].encode()
        pieces = self._encoded.copy()
        pieces[1::2] = [filling.get(mark, folder) for mark in self._pieces[1::2]]
        return b"".join(pieces)
