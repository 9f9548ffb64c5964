"""What every page of the site is made with."""

from dataclasses import dataclass, field
from functools import cached_property

from markupsafe import Markup

from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record
from sourcebook.render.html.data import Describer
from sourcebook.render.html.templating import Templates
from sourcebook.render.protocol import RenderContext


@dataclass(frozen=True)
class PageContext(RenderContext):
    templates: Templates
    draws_in_browser: bool  # The mermaid2 plugin draws the diagrams.
    # A source's reference is the same on every record's page at one depth, so it is made once.
    reference_texts: dict[tuple[Record, str], Markup] = field(default_factory=dict)

    @cached_property
    def catalog(self) -> Catalog:
        return self.edition.catalog

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.edition, self.urls)
