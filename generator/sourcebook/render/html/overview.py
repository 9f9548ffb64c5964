"""Every page of the site except those of records."""

from collections.abc import Iterator, Mapping
from functools import partial

from sourcebook.link import addresses
from sourcebook.records.catalog import Collection
from sourcebook.render.html.blocks import Writer
from sourcebook.render.html.collection_index import CollectionIndex
from sourcebook.render.html.documents import document_pages
from sourcebook.render.html.evidence_page import evidence_body
from sourcebook.render.html.pages import Body, Link, Press, SitePage, link_to


def site_pages(
    press: Press, indexes: Mapping[str, CollectionIndex], site_name: str
) -> Iterator[SitePage]:
    book = press.book
    for document in book.documents:
        yield from document_pages(document, press)
    written = [*(path for one in book.documents for path in one.pages), *book.others]
    if "index.html" not in map(press.urls.output, written):
        yield SitePage(addresses.HOME_PAGE, "Home", partial(_home, press, site_name), is_wide=True)
    if indexes:
        yield SitePage(addresses.RECORDS_PAGE, "Records", partial(_records, press), is_wide=True)
        yield SitePage(addresses.EVIDENCE_PAGE, "Evidence", partial(evidence_body, press))
    for name, index in indexes.items():
        title, compare = index.collection.title, partial(_compare, index.collection, press)
        yield SitePage(addresses.collection_page(name), title, index.body, is_wide=True)
        yield SitePage(addresses.compare_page(name), f"Compare: {title}", compare, is_wide=True)


def _collections(press: Press, writer: Writer) -> list[tuple[Link, int]]:
    return [
        (link_to(writer, one.title, addresses.collection_page(name)), len(one.records))
        for name, one in press.catalog.collections.items()
    ]


def _home(press: Press, site_name: str) -> Body:
    writer = press.writer(addresses.HOME_PAGE)
    documents = [link_to(writer, one.title, one.main_page) for one in press.book.documents]
    collections = _collections(press, writer)
    return Body(
        press.templates.render(
            "home.html", title=site_name, documents=documents, collections=collections
        )
    )


def _records(press: Press) -> Body:
    writer = press.writer(addresses.RECORDS_PAGE)
    evidence = link_to(writer, "Evidence", addresses.EVIDENCE_PAGE)
    return Body(
        press.templates.render(
            "records.html", collections=_collections(press, writer), evidence=evidence
        )
    )


def _compare(collection: Collection, press: Press) -> Body:
    writer = press.writer(addresses.compare_page(collection.name))
    link = link_to(writer, collection.title, addresses.collection_page(collection.name))
    index_url = link_to(writer, "", addresses.index_json(collection.name)).url
    return Body(press.templates.render("compare.html", collection=link, index_url=index_url))
