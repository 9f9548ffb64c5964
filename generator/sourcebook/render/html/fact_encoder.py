"""Facts as JSON text, fast enough for a table with 400,000 cells."""

from json.encoder import encode_basestring
from typing import TypeAlias

from sourcebook.records.model import Fact
from sourcebook.records.values import Value
from sourcebook.render.html.data import Describer, Json, to_json

# Three texts for one fact: the whole, `{"text":"5 W","value":5,"unit":"W"}`; the end of its packed
# form, `"5 W",5]`; and all but its text and value, `{"unit":"W"}`. A NamedTuple would be slower.
EncodedFact: TypeAlias = tuple[str, str, str]
_MOST_CACHED = 2**17  # Past this many values the cache is emptied, to bound its memory.


class FactEncoder:
    """Encodes facts that have only a value and sources. Tables repeat these, so they are cached."""

    def __init__(self, describer: Describer) -> None:
        self._describer = describer
        self._cache: dict[tuple[str, ...], dict[Value, EncodedFact]] = {}
        self._rests: dict[tuple[object, ...], str] = {}
        self._count = 0

    def cache_for(self, sources: tuple[str, ...]) -> dict[Value, EncodedFact]:
        """The facts with these sources that `plain` has encoded."""
        if self._count > _MOST_CACHED:
            self._cache, self._rests, self._count = {}, {}, 0
        return self._cache.setdefault(sources, {})

    def plain(self, fact: Fact) -> EncodedFact:
        cache = self._cache.setdefault(fact.sources, {})
        if found := cache.get(fact.value):
            return found
        data = self._describer.fact(fact)
        text, number = data.pop("text"), data.pop("value", None)
        if not data.keys() <= {"unit", "sources"}:
            rest = to_json(data)
        elif not (rest := self._rests.get(key := (data.get("unit"), fact.sources), "")):
            rest = self._rests[key] = to_json(data)
        self._count += 1
        found = cache[fact.value] = _joined(text, number, rest)
        return found


def encode(data: Json) -> EncodedFact:
    """Encode any fact, given what `Describer.fact` says of it."""
    return _joined(data.pop("text"), data.pop("value", None), to_json(data))


def _joined(text: str, number: float | None, rest: str) -> EncodedFact:
    quoted, end = encode_basestring(text), "}" if rest == "{}" else f",{rest[1:]}"
    if number is None:
        return f'{{"text":{quoted}{end}', f"{quoted}]", rest
    spelled = str(number)
    # The packed form leaves the text out if JavaScript spells the number in the same way.
    is_same = text == spelled and len(spelled) < 16 and "e" not in spelled
    packed = f"{spelled}]" if is_same else f"{quoted},{spelled}]"
    return f'{{"text":{quoted},"value":{spelled}{end}', packed, rest
