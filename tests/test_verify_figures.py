"""The figure reader, on text that no example thought of."""

import textwrap
from dataclasses import replace
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from sourcebook.evidence.matching.claims import Claim, Match, Sought, numbers_of
from sourcebook.evidence.matching.findings import look_for
from sourcebook.evidence.matching.roster import Roster
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex
from sourcebook.records.spelling import Dialect, read_value
from sourcebook.records.units import parse_unit

SPELLINGS = {
    "GB": ["GB", "gigabytes", "GBytes"],
    "GiB": ["GiB", "gibibytes"],
    "Gb": ["Gb", "Gbit", "gigabits"],
    "GB/s": ["GB/s", "GB/sec", "GBps", "gigabytes per second", "GB/sec/chip"],
    "TFLOPS": ["TFLOPS", "TFLOP/s", "teraFLOPS", "TFlops"],
    "TOPS": ["TOPS", "TOP/s"],
    "kW": ["kW", "kilowatts"],
}
numbers = st.builds(
    lambda n, places: Decimal(n).scaleb(-places), st.integers(1, 10**7), st.integers(0, 2)
)
printed_units = st.sampled_from([(unit, one) for unit in SPELLINGS for one in SPELLINGS[unit]])
gaps = st.sampled_from(["", " ", "\u00a0", "\u202f", " FP8 ", " dense BF16/FP16 "])
PIECES = [
    *"0179.,-+|=*()[]/^%$x×e \t\n\n`²ſİ",
    "   ",
    "GB",
    " per ",
    "ten",
    "+--+",
    "  * - ",
    "    - ",
]
PIECES += [
    ".. list-table::",
    " to ",
    "million",
    "https://a",
    "square ",
    "(W) ",
    "10^",
    "== ==",
    ":",
]


def equal(page, number, unit):
    sought = Sought(number, parse_unit(unit))
    return [one for one in page.like(sought) if sought.match(one) is Match.EQUAL]


def units_found(page, number):
    return [unit for unit in SPELLINGS if equal(page, number, unit)]


@given(numbers, printed_units, gaps, st.sampled_from([",", "", "\u2009"]))
def test_a_figure_is_found_with_its_unit_and_no_other(number, printed, gap, grouping):
    digits = f"{number:,f}".replace(",", grouping)
    page = SnapshotIndex(f"The X9 has {digits}{gap}{printed[1]}, they say.")
    assert units_found(page, number) == [printed[0]]
    assert units_found(page, number * 10) == []


@given(st.integers(1, 999), st.integers(0, 999), st.sampled_from(",.'\u00a0\u202f"))
def test_a_part_of_a_number_is_not_found(head, tail, mark):
    page = SnapshotIndex(f"It reaches {head}{mark}{tail:03} TFLOPS.")
    assert units_found(page, Decimal(tail)) == []


@given(st.lists(numbers, min_size=3, max_size=3, unique=True), st.integers(14, 60))
def test_wrapping_in_a_grid_changes_nothing(three, width):
    text = "delivers {:,f} INT8 TOPS and {:,f} FP16 TFLOPS from {:,f} GiB".format(*three)
    rule = f"+------+{'-' * (width + 2)}+"
    lines = [f"| 7 kW | {line:{width}} |" for line in textwrap.wrap(text, width)]
    lines[1:] = [line.replace("| 7 kW |", "|      |") for line in lines[1:]]
    page = SnapshotIndex("\n".join([rule, *lines, rule]))
    assert [units_found(page, one) for one in three] == [["TOPS"], ["TFLOPS"], ["GiB"]]


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join))
def test_no_text_hides_a_figure_in_a_later_paragraph(noise):
    page = SnapshotIndex(f"{noise}\n\nIt draws 4242 kW.", ("USD",))
    roster = Roster({"it": ["ten GB 7"], "other": ["million"]})
    value = read_value("4242 kW", Dialect())
    claim = Claim(value, numbers_of(value), "", "it", roster, ("square per x",))
    finding = look_for(page, claim)
    assert (finding.line, finding.excerpt) == (noise.count("\n") + 3, "It draws 4242 kW.")
    other = read_value("4243", Dialect())
    assert (
        look_for(page, replace(claim, value=other, numbers=numbers_of(other))).verdict == "missing"
    )
