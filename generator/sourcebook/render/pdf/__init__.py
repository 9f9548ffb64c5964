"""A document as a PDF, through Typst."""

from importlib.util import find_spec

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.link.addresses import Urls
from sourcebook.link.documents import Document
from sourcebook.project import Edition
from sourcebook.render.pdf.document import DocumentWriter
from sourcebook.render.pdf.engine import Engine
from sourcebook.render.pdf.landscape import arranged


def to_pdf(
    document: Document, edition: Edition, site_url: str, log: Log, urls: Urls | None = None
) -> bytes | None:
    """The PDF, or None after logging why there is none.

    `site_url` is empty or ends in a slash. Without it, links to the rest of the site are text.
    """
    with log.catching(document.pages[document.main_page].origin.child("pdf").place):
        if find_spec("typst") is None:
            hint = "run `pip install typst`, or add [pdf] in requirements-sourcebook.txt"
            raise Problem("missing-extra", "a PDF needs the `pdf` extra", hint)
        engine = Engine()
        writer = DocumentWriter(document, edition.book, engine, log, site_url, urls or Urls())
        setup, front, body, back = writer.setup(), writer.front(), writer.body(), writer.back()
        writer.warn_of(engine.choose_fonts(writer.characters))
        return engine.pdf(setup + front + arranged(setup, body, back, engine))
    return None
