"""Measures how many true figures `verify` finds, and how many wrong ones it reports as missing.

    python benchmarks/verify_rates.py PROJECT

The project needs snapshots, and its records are assumed right. Wrong figures are made in memory.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.base.settings import load_settings
from sourcebook.evidence.verdicts import Verdict, Verifier
from sourcebook.records.catalog import Catalog
from sourcebook.records.loading import RecordLoader
from sourcebook.records.model import Evidence, Fact, Group
from sourcebook.records.numbers import as_decimal
from sourcebook.records.units import ONE, Unit
from sourcebook.records.values import Kind, Value, computed

PREFIXES = (["n", "µ", "m", "", "k", "M", "G", "T", "P", "E"], ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"])
Slip = Callable[[Verdict, list[Verdict]], list[Value]]


def swapped_digits(true: Verdict, _: list[Verdict]) -> list[Value]:
    text = f"{as_decimal(true.value.number):f}"
    places = [digit.start() for digit in re.finditer(r"[0-9]", text)]
    slips = []
    for left, right in pairwise(places):
        swapped = list(text)
        swapped[left], swapped[right] = text[right], text[left]
        slips.append(computed(Fraction("".join(swapped)), true.value.unit))
    return slips


def gb_for_gib(true: Verdict, _: list[Verdict]) -> list[Value]:
    if true.value.unit is ONE:
        return []
    symbol = true.value.unit.terms[0][0]
    if not symbol.prefix or "B" not in dict(symbol.base.dimension):
        return []
    is_binary = symbol.prefix.endswith("i")
    return with_prefixes(true.value, [symbol.prefix[0].upper() + ("" if is_binary else "i")])


def wrong_prefix(true: Verdict, _: list[Verdict]) -> list[Value]:
    if true.value.unit is ONE or true.value.unit.text == "%":
        return []
    prefix = true.value.unit.terms[0][0].prefix
    ladder = next((ladder for ladder in PREFIXES if prefix in ladder), [prefix])
    at = ladder.index(prefix)
    return with_prefixes(true.value, ladder[max(at - 1, 0) : at + 2])


def from_another_page(true: Verdict, others: list[Verdict]) -> list[Value]:
    """A figure of the same kind that a record takes from another snapshot."""
    return [
        other.value
        for other in others
        if other.snapshot != true.snapshot
        and other.value.unit.dimension == true.value.unit.dimension
    ]


def with_prefixes(value: Value, prefixes: list[str]) -> list[Value]:
    (symbol, power), *rest = value.unit.terms
    spelling = value.unit.text.removeprefix(symbol.prefix)
    return [
        computed(value.number, Unit(one + spelling, ((symbol._replace(prefix=one), power), *rest)))
        for one in prefixes
    ]


SLIPS: dict[str, Slip] = {
    "swapped digits": swapped_digits,
    "GB for GiB": gb_for_gib,
    "wrong prefix": wrong_prefix,
    "another page": from_another_page,
}


class Trial:
    """Runs `verify` on true figures and on altered copies of them, and prints the rates."""

    def __init__(self, catalog: Catalog, verifier: Verifier) -> None:
        self.catalog, self.verifier = catalog, verifier

    def is_missing(self, true: Verdict, value: Value, with_quote: bool) -> bool:
        """Whether `value` is `missing` when it replaces a true figure. `unchecked` is ignored."""
        claim = true.claim
        notes = claim.evidence.notes if isinstance(claim, Fact) else claim.notes
        kept = {key: note for key, note in notes.items() if with_quote and key == "quote"}
        fact = replace(true.fact, value=value, sources=claim.sources, evidence=Evidence(notes=kept))
        record = replace(self.catalog.by_key[fact.record], facts=Group({"": fact}, (), fact.field))
        return self.verifier.verdicts(record)[0].verdict == "missing"

    def report(self, title: str, figures: list[Verdict], seed: int, rounds: int) -> None:
        lost = [one for one in figures if self.is_missing(one, one.value, with_quote=True)]
        print(f"\n{title}: {share(len(figures) - len(lost), len(figures))} true ones are matched")
        for one in lost:
            print(f"  not matched: {one.fact.record} {one.fact.field_name} {one.value.text}")
        chance = random.Random(seed)
        made, with_quotes, without = Counter[str](), Counter[str](), Counter[str]()
        passed: dict[str, None] = {}
        for true in figures:
            for name, slip in SLIPS.items():
                wrong = [v for v in slip(true, figures) if v.magnitude != true.value.magnitude]
                for value in chance.choices(wrong, k=rounds) if wrong else ():
                    is_caught = self.is_missing(true, value, with_quote=False)
                    for row in (name, "all"):
                        made[row] += 1
                        with_quotes[row] += self.is_missing(true, value, with_quote=True)
                        without[row] += is_caught
                    if not is_caught:
                        passed[f"{value.text} in {true.source}"] = None
        print(f"  {'slips reported missing':24}{'with quotes':>22}{'without quotes':>22}")
        for row in filter(made.get, [*SLIPS, "all"]):
            rates = (share(caught[row], made[row]) for caught in (with_quotes, without))
            print(f"  {row:24}" + "".join(f"{rate:>22}" for rate in rates))
        print("  passed without quotes: " + ("; ".join(sorted(passed)[:40]) or "none"))


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / max(whole, 1):.1%})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Measures how well `verify` tells true from false."
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=20, help="slips of each kind for each figure")
    options = parser.parse_args()
    folder, log = Folder(options.project), Log()
    catalog = RecordLoader(folder, load_settings(folder, log)).load(log)
    verifier = Verifier(folder, catalog, log)
    if log.fails() or not verifier.has_snapshots:
        sys.exit("The project needs snapshots, and records that pass `sourcebook check`.")
    verdicts = (verdict for record in catalog for verdict in verifier.verdicts(record))
    figures = [one for one in verdicts if one.snapshot and one.value.kind is Kind.AMOUNT]
    quantities = [one for one in figures if one.value.unit is not ONE]
    numbers = [one for one in figures if one.value.unit is ONE]
    trial = Trial(catalog, verifier)
    trial.report("Quantities", quantities, options.seed, options.rounds)
    trial.report("Bare numbers", numbers, options.seed, options.rounds)


if __name__ == "__main__":
    main()
