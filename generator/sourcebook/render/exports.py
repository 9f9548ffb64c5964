"""The formats of `sourcebook export`. A new one needs only a line here."""

from typing import NamedTuple

from sourcebook.render import markdown, pdf
from sourcebook.render.protocol import RenderContext, Renderer


class Export(NamedTuple):
    """One choice for `--to`."""

    render: Renderer[RenderContext, bytes]
    suffix: str = ""  # Of the default file. A format without one goes to standard output.


EXPORTS = {
    "markdown": Export(markdown.render),
    "pdf": Export(pdf.render, ".pdf"),
}
