"""What can be settled only once every page is known."""

from sourcebook.base.diagnostics import Log, Place
from sourcebook.link import addresses
from sourcebook.link.book import Book
from sourcebook.link.content import Layout
from sourcebook.link.targets import Targets


def resolve_links(book: Book, log: Log) -> None:
    targets = Targets(book.documents, book.others, book.catalog)
    for document in book.documents:
        for page, link in document.links:
            targets.resolve(link, page, log)
    for linked in book.records.values():
        for link in linked.site_links:
            targets.resolve(link, "", log)


def check_addresses(book: Book, layout: Layout, log: Log) -> None:
    """No two things may get one address, even where letter case is ignored."""
    urls = addresses.Urls()
    taken = {
        urls.output(path): "a page of the report"
        for one in book.documents
        for path in one.made_pages.values()
    }
    written = [*(path for one in book.documents for path in one.pages), *book.others]
    made = [addresses.EVIDENCE_PAGE, addresses.RECORDS_PAGE] if book.catalog.collections else []
    if any(path.lower().startswith("records/") for path in written):
        made += map(addresses.record_page, book.catalog.by_key)
        for name in book.catalog.collections:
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
            log.error("address-clash", Place(f"{layout.folder}/{path}"), message, "rename it")
