"""Facts as JSON text, fast enough for a table with 400,000 cells."""

from json.encoder import encode_basestring
from typing import TypeAlias

from sourcebook.records.values import Value
from sourcebook.render.html.data import Describer, Json, to_json, value_data

# Three texts for one fact: all but the last brace of it, `{"text":"5 W","value":5,"unit":"W"`;
# the end of its packed form, `"5 W",5]`; and all but its text and value, `{"unit":"W"}`.
# A NamedTuple would be slower.
EncodedFact: TypeAlias = tuple[str, str, str]
_MOST_CACHED = 2**16  # Past this many values the cache is emptied, to bound its memory.


class EncodedValues(dict[Value, EncodedFact]):
    """Each value as a fact without sources. Tables repeat their values, so they are kept."""

    def __init__(self) -> None:
        self._rests: dict[str | None, str] = {}  # By unit.

    def __missing__(self, value: Value) -> EncodedFact:
        if len(self) > _MOST_CACHED:
            self.clear()
        data = value_data(value)
        text, number, unit = data.pop("text"), data.pop("value", None), data.get("unit")
        if len(data) > bool(unit):
            rest = to_json(data)
        else:
            rest = self._rests.get(unit) or self._rests.setdefault(unit, to_json(data))
        return self.setdefault(value, _joined(text, number, rest))


class EncodedSources(dict[tuple[str, ...], tuple[str, str]]):
    """For the names of a fact's sources: the end of the whole fact, and the mark in a part."""

    def __init__(self, describer: Describer) -> None:
        self._describer = describer

    def __missing__(self, names: tuple[str, ...]) -> tuple[str, str]:
        ids = to_json(self._describer.source_ids(names))
        end, mark = (f',"sources":{ids}}}', f'{{"sources":{ids}}}') if names else ("}", "{}")
        return self.setdefault(names, (end, mark))


def encode(data: Json) -> EncodedFact:
    """Encode any fact, given what `Describer.fact` says of it."""
    return _joined(data.pop("text"), data.pop("value", None), to_json(data))


def _joined(text: str, number: float | None, rest: str) -> EncodedFact:
    quoted, more = encode_basestring(text), "" if rest == "{}" else f",{rest[1:-1]}"
    if number is None:
        return f'{{"text":{quoted}{more}', f"{quoted}]", rest
    spelled = str(number)
    # The packed form leaves the text out if JavaScript spells the number in the same way.
    is_same = text == spelled and len(spelled) < 16 and "e" not in spelled
    packed = f"{spelled}]" if is_same else f"{quoted},{spelled}]"
    return f'{{"text":{quoted},"value":{spelled}{more}', packed, rest
