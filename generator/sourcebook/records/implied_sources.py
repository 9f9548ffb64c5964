"""Sources that no file lists: URLs that records name, and the texts under `source_text_from`."""

from collections.abc import Mapping, Sequence
from functools import partial

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Log
from sourcebook.base.names import slug_with_digest
from sourcebook.base.parsed import Raw
from sourcebook.base.settings import CollectionSettings
from sourcebook.base.spans import Origin
from sourcebook.records.model import SOURCES, Record
from sourcebook.records.raw_records import RawRecord
from sourcebook.records.record_maker import RecordMaker
from sourcebook.records.row_dialects import RowDialects
from sourcebook.records.spelling import is_web_url


def index_sources(
    listed: Mapping[str, Record], records: Sequence[Record], have_pages: bool, made: Cache[Record]
) -> tuple[dict[str, Record], dict[str, Record]]:
    """Every source by each id, URL or text that names it, and the implied sources by id.

    `made` has the implied sources of the last catalog, which stay until their file changes.
    """
    index = {source.text("url"): source for source in reversed([*listed.values()])} | dict(listed)
    index.pop("", None)
    if index.keys() >= set[str]().union(*[record.named_sources for record in records]):
        return index, {}
    unknown: dict[str, Origin] = {}
    for record in records:
        for name, origin in record.named_sources.items():
            is_known = name in index or name.removeprefix(SOURCES + "/") in index
            if not is_known and (name in record.source_texts or is_web_url(name)):
                unknown.setdefault(name, origin)
    by_name = {source.name: source for source in reversed([*listed.values()])}
    settings = CollectionSettings(pages=have_pages)
    maker = RecordMaker(SOURCES, settings, RowDialects(settings, (), Log()))
    implied: dict[str, Record] = {}
    for name, origin in unknown.items():
        is_url = is_web_url(name)
        # The id depends on the text alone, so it stays the same when other rows change.
        source_id = name if is_url else slug_with_digest(name)
        source = None if is_url else listed.get(source_id) or by_name.get(name)
        if source is None:
            data: dict[str, Raw] = {"url" if is_url else "name": name}
            entry = RawRecord(data, origin, source_id)
            make = partial(maker.make, entry, given_id=source_id)
            source = implied[source_id] = made.get(source_id, origin, make, Log())
        index[name] = source
    made.keep_only(implied)
    return index | implied, implied
