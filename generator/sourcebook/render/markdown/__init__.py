"""A document as one Markdown file that reads well on GitHub."""

from sourcebook.compose.document import ComposedDocument
from sourcebook.render.markdown.blocks import MarkdownWriter
from sourcebook.render.protocol import RenderContext


def render(document: ComposedDocument, context: RenderContext) -> bytes:
    return MarkdownWriter(document, context).whole().encode()
