"""What linking one chapter or record looked at."""

from collections.abc import Sequence
from dataclasses import dataclass

from sourcebook.base.diagnostics import Problem
from sourcebook.base.spans import InputText
from sourcebook.expr.cursors import Cursor, at_record
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.names import Use
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record


@dataclass(frozen=True, slots=True)
class Dependencies:
    """A change to any of these needs a new link."""

    reads: set[str]  # See `Paths.reads`.
    uses: Sequence[Use]  # The names that are written outside expressions.
    expressions: Sequence[tuple[InputText, Cursor | None]]  # Each with its scope.
    # The collection and `where` of each block that has only the records it chose in `reads`.
    selections: Sequence[tuple[str, InputText]] = ()

    def passes_over(self, record: Record, catalog: Catalog) -> bool:
        """Whether each selection leaves out an edited record, with no warning and no new read."""
        for collection, where in self.selections:
            if collection == record.collection:
                evaluator = Evaluator(catalog)
                try:
                    chosen, warnings = evaluator.where(where, [at_record(record)])
                except Problem:
                    return False
                if chosen or warnings or evaluator.reads - self.reads - {record.key}:
                    return False
        return True
