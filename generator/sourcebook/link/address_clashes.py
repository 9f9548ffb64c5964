"""Checks that no two things in the site get one address."""

from collections.abc import Iterable, Sequence

from sourcebook.base.diagnostics import Log
from sourcebook.base.spans import Span
from sourcebook.link import addresses
from sourcebook.link.content import ContentLayout
from sourcebook.link.documents import Document
from sourcebook.records.catalog import Catalog


def check_addresses(
    documents: Sequence[Document],
    others: Iterable[str],
    catalog: Catalog,
    layout: ContentLayout,
    log: Log,
) -> None:
    """Report each clash. Letter case is ignored, as some file systems and hosts ignore it."""
    urls = addresses.Urls()
    taken = {
        urls.output(path): "a page of the report"
        for one in documents
        for path in one.made_pages.values()
    }
    written = [*(path for one in documents for path in one.pages), *others]
    made = [addresses.EVIDENCE_PAGE, addresses.RECORDS_PAGE] if catalog.collections else []
    if any(path.lower().startswith("records/") for path in written):
        made += (addresses.record_page(one.key) for one in catalog if one.has_page)
        for name in catalog.collections:
            made += [
                addresses.collection_page(name),
                addresses.collection_json(name),
                addresses.compare_page(name),
            ]
    taken |= {urls.output(path): "a page made from the records" for path in made}
    taken = {output.lower(): what for output, what in taken.items()}
    for path in written:
        if (first := taken.setdefault(urls.output(path).lower(), path)) != path:
            message = f"this file would get the address of {first}"
            log.error("address-clash", Span(f"{layout.folder}/{path}"), message, "rename it")
