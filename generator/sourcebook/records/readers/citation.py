"""Turns an entry of a bibliography into a source, and keeps what has no place there."""

from collections.abc import Callable, Mapping

from sourcebook.base.located import Raw

# Keys that mean something on a source. A bibliography's own `status` or `source` does not mean
# that, and its `notes` is not Markdown.
_RESERVED = frozenset(
    {"id", "name", "title", "status", "confidence", "updated", "source", "sources", "notes"}
    | {"kind", "authors", "venue", "publisher", "published", "url", "doi", "accessed"}
    | {"archived_url", "label", "snapshot"}
)


class Citation:
    """One entry on its way to a source."""

    def __init__(self, fields: Mapping[str, Raw], prefix: str) -> None:
        self.rest = dict(fields)
        self.data: dict[str, Raw] = {}
        self.written_as: dict[str, str] = {}  # For each key of `data`, the entry's field.
        self._prefix = prefix

    def text(self, field: str) -> str:
        value = self.rest.get(field)
        return value.strip() if isinstance(value, str) else ""

    def put(self, key: str, value: Raw, field: str) -> None:
        if value and key not in self.data:
            self.data[key], self.written_as[key] = value, field

    def move(self, key: str, *fields: str, spell: Callable[[str], str] = str) -> None:
        """Give `key` the text of the first of `fields` that has any, and drop that field."""
        for field in fields:
            if key not in self.data and (text := self.text(field)):
                self.put(key, spell(text), field)
                del self.rest[field]

    def finish(self) -> dict[str, Raw]:
        for field, value in self.rest.items():
            key = field
            while key.lower() in _RESERVED or (key != field and key in self.rest):
                key = f"{self._prefix}_{key}"
            self.put(key, value, field)
        return self.data


def iso_date(*parts: str) -> str:
    """A year, month and day as far as they are numbers in range: `2020`, `2020-05`."""
    spelled = []
    for part, highest, width in zip(parts, (9999, 12, 31), (4, 2, 2), strict=False):
        if not (part.isascii() and part.isdigit() and len(part) <= 4 and 0 < int(part) <= highest):
            break
        spelled.append(f"{int(part):0{width}}")
    return "-".join(spelled)
