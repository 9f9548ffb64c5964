"""`verify` finds the place for a thing and a property, and then compares the value."""

import json
import random
from pathlib import Path

import pytest

CASES = (Path(__file__).parent / "fixtures/places.txt").read_text("utf-8").split("\n=== ")[1:]


def verified(project, snapshot, records, **files):
    project.write(
        {
            "snapshots/s.txt": snapshot,
            "records/sources.yml": "s: {name: S}",
            "records/things.json": json.dumps(records),
            **files,
        }
    )
    return json.loads(project.run("verify", "--format", "json", status=None).out)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.partition("\n")[0])
def test_places(empty, case):
    snapshot, claims = case.partition("\n")[2].split("\n---\n")
    lines = claims.strip().splitlines()
    names = list(dict.fromkeys(line.partition(": ")[2].split("; ")[0] for line in lines))
    got = []
    for line in lines:
        claim = line.partition(": ")[2]
        name, field, value, *qualifier = claim.split("; ")
        records = {f"record{at}": {"name": one} for at, one in enumerate(names)}
        fact = {"value": value, "source": "s"} | dict(zip(["qualifier"], qualifier, strict=False))
        records[f"record{names.index(name)}"][field.replace(" ", "_")] = fact
        [row] = verified(empty, snapshot, records)
        got.append(f"{row['verdict']}: {claim}")
    assert got == lines


@pytest.mark.parametrize("seed", range(4))
def test_each_cell_of_any_table_is_found_and_no_other_is(empty, seed):
    rng = random.Random(seed)
    things = rng.sample(
        ["Alder", "Alder 2", "Birch", "Birch XL", "H200", "GH200", "Elm 7B", "Elm 70B"], 5
    )
    fields = rng.sample(["Rated power", "Idle power", "Fan power", "Boost power"], 3)
    numbers = iter(rng.sample(range(100, 999), 15))
    cells = {(thing, field): next(numbers) for thing in things for field in fields}
    grid = [["Model", *(f"{one} (W)" for one in fields)]]
    grid += [[thing, *(str(cells[thing, one]) for one in fields)] for thing in things]
    rows = [
        "| " + " | ".join(row) + " |" for row in (zip(*grid, strict=True) if seed % 2 else grid)
    ]
    snapshot = "\n".join([rows[0], "|---|---|", *rows[1:]])
    for shift, verdict in ((0, "found"), (1, "missing"), (3, "missing"), (4, "missing")):
        values = [*cells.values()][shift:] + [*cells.values()][:shift]
        records = {f"record{at}": {"name": one, "source": "s"} for at, one in enumerate(things)}
        for (thing, field), value in zip(cells, values, strict=True):
            records[f"record{things.index(thing)}"][field] = f"{value} W"
        assert {row["verdict"] for row in verified(empty, snapshot, records)} == {verdict}


PARTS = "[Page 3]\n\n| Part | LLC | SRAM |\n|---|---|---|\n| X-17 | 32 MB | 2 MB |\n| X-19 | 64 MB | 4 MB |\n"


def test_a_weak_verdict_says_which_alias_settles_it(empty):
    alder = {"name": "Alder", "source": "s", "cache": "32 MB"}
    [row] = verified(empty, PARTS, {"alder": alder})
    assert row["verdict"] == "weak"
    assert '"X-17"' in row["hint"]
    assert "record's `aliases`" in empty.run("verify").out
    [row] = verified(empty, PARTS, {"alder": alder | {"aliases": ["X-17"]}})
    assert "field's `aliases`" in row["hint"]
    settings = {"site_config/collections/things.yml": "fields: {cache: {aliases: [LLC]}}"}
    [row] = verified(empty, PARTS, {"alder": alder | {"aliases": ["X-17"]}}, **settings)
    assert (row["verdict"], row["place"]) == ("found", 'page 3, row "X-17", column "LLC"')


def test_the_message_shows_what_the_place_holds(empty):
    verified(empty, PARTS, {"x-17": {"source": "s", "llc": "64 MB"}})
    err = empty.run("verify", status=1).err
    assert 'row "X-17", column "LLC"' in err
    assert '"X-17, LLC: 32 MB" (snapshots/s.txt:5)' in err


def test_a_quote_overrules_the_place(empty):
    fact = {"value": "64 MB", "quote": "X-19 64 MB"}
    [row] = verified(empty, PARTS, {"x-17": {"source": "s", "llc": fact}})
    assert row["verdict"] == "found"


def test_the_rows_of_a_record_are_told_apart_by_their_other_cells(empty):
    snapshot = "# Alder\n\n| Year | Output |\n|---|---|\n| 2023 | 5 GWh |\n| 2024 | 6 GWh |\n"
    years = [{"year": 2023, "output": "5 GWh"}, {"year": 2024, "output": "5 GWh"}]
    rows = verified(empty, snapshot, {"alder": {"source": "s", "years": years}})
    assert [row["verdict"] for row in rows if "output" in row["field"]] == ["found", "missing"]


@pytest.mark.parametrize(
    "cell",
    ["at least 5", "Up to 5 kg", "approx. $5", "max. 5", "just over 5%", "up to ~5", ">= US$ 5"],
)
def test_a_bound_in_a_cell_is_no_part_of_its_rows_label(empty, cell):
    snapshot = f"| Pump | Limit | Power |\n|---|---|---|\n| Alder | {cell} | 9 W |\n"
    [row] = verified(empty, snapshot, {"alder": {"source": "s", "power": "9 W"}})
    assert (row["verdict"], row["place"]) == ("found", 'row "Alder", column "Power"')
