"""The context that all pages of the site are rendered with."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote

from markupsafe import Markup

from sourcebook.base.spans import Keys
from sourcebook.evidence.reliance import Reliance
from sourcebook.link.addresses import fact_anchor
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact, Record
from sourcebook.render.html.data import Describer
from sourcebook.render.html.explanations import Explainer
from sourcebook.render.html.many_rows import RowSummaries
from sourcebook.render.html.templating import Templates
from sourcebook.render.protocol import RenderContext


@dataclass(frozen=True)
class PageContext(RenderContext):
    """The RenderContext, plus what only the site needs."""

    templates: Templates
    draws_in_browser: bool  # The mermaid2 plugin draws the diagrams.
    # A cache of each source's reference as HTML. It is the same on all record pages at one folder
    # depth, so the key is the source and the relative path to the site's root.
    reference_texts: dict[tuple[Record, str], Markup] = field(default_factory=dict)
    _places: dict[tuple[str, Keys], tuple[str, str]] = field(default_factory=dict)
    _row_labels: dict[tuple[str, Keys], str] = field(default_factory=dict)

    def row_label(self, cell: Fact) -> str:
        """The label of the row that holds a fact, such as `Prices 2`."""
        if (key := (cell.collection, cell.path[:-1])) not in self._row_labels:
            root = self.catalog.collection_of(cell).settings.root
            self._row_labels[key] = self.catalog.label(root, key[1])
        return self._row_labels[key]

    def place_of(self, fact: Fact) -> tuple[str, str]:
        """A fact's label, and what leads to it on its record's page: `#` and an id, or nothing."""
        if (key := (fact.collection, fact.path)) not in self._places:
            anchor = fact_anchor(self.catalog.by_key[fact.record], fact)
            fragment = anchor and f"#{quote(anchor, safe=':')}"
            self._places[key] = self.catalog.fact_label(fact), fragment
        return self._places[key]

    @cached_property
    def catalog(self) -> Catalog:
        return self.edition.catalog

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.edition, self.urls)

    @cached_property
    def explainer(self) -> Explainer:
        return Explainer(self.describer)

    @cached_property
    def summaries(self) -> RowSummaries:
        return RowSummaries(self.describer)

    @cached_property
    def reliance(self) -> Reliance:
        return Reliance(self.catalog, self.edition.records.values())
