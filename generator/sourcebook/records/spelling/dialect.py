"""The settings that decide how a text is parsed into a value."""

from dataclasses import dataclass

from sourcebook.records.units import Unit

# Hints for ambiguous values.
SET_IN_COLLECTION = "set {} in the settings of its collection"
DECIMAL_COMMA = SET_IN_COLLECTION.format('`decimal: ","`')
SMALL_MONEY = "write M for a million; money takes no prefix below 1"


@dataclass(frozen=True, eq=False)
class Dialect:
    """The settings that say how to parse the values of one field of one collection."""

    units: tuple[str, ...] = ()  # The project's own units.
    decimal: str = ""  # The decimal mark, if the collection sets one.
    dates: str = ""  # `day-first` or `month-first`, if the collection sets it.
    missing: frozenset[str] = frozenset()  # Further spellings of n/d, in lower case.
    type: str = ""  # The field's `type`, if it declares one.
    unit: Unit | None = None  # The unit of a number that is written without one.
    show: Unit | None = None  # The unit that quantities are converted to.

    @property
    def wants_number(self) -> bool:
        """Whether the field's settings say that it holds amounts."""
        return bool(self.unit or self.show) or self.type == "number"
