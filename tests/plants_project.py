"""A small project for tests of grouped, pivoted, ranked and totalled tables."""

PLANTS = {
    "records/sources.yml": """\
register: {name: Plant register}
survey: {name: Field survey}
yearbook: {name: Yearbook}
""",
    "records/plants.yml": """\
ash: {name: Ash, source: register, fuel: Coal, region: North, mw: 600 MW, cost: 40}
bay: {name: Bay, source: survey, fuel: Wind, region: North, mw: 100 MW, cost: 70}
cove: {name: Cove, source: register, fuel: Coal, region: South, mw: 0.2 GW, cost: 50}
dale: {name: Dale, source: survey, fuel: Wind, region: South, mw: 50 MW, cost: n/d}
elm: {name: Elm, source: survey, fuel: Solar, region: South, mw: 50 MW, cost: 60}
""",
    "records/output.csv": """\
id,country,year,twh,source
a,Norland,2020,200,yearbook
b,Norland,2010,100,yearbook
c,Sudland,2020,230,survey
d,Sudland,2010,40,yearbook
e,Westland,2030,5,register
""",
}
# Uses every key that changes how a table is laid out.
BY_FUEL = """\
```table
caption: By fuel
from: plants
group: fuel
sort: -Sum
rank: true
columns:
  - fuel
  - {label: Plants, value: count(rows), total: sum}
  - label: Capacity
    columns:
      - {label: Sum, value: sum(rows.mw), unit: MW, total: sum, best: max}
      - {label: Largest, value: max(rows.mw), unit: GW, total: mean}
```"""
