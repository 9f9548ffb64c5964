"""A project with each kind of doubt, for testing that every output marks them.

Alder is a draft and Elm is contested. Fir rests on a deprecated source. Sources disagree on the
power of Birch, which has a draft maker. Nothing about Oak is in doubt.
"""

DOUBTFUL = {
    "site_config/collections/pumps.yml": """\
index: [power, per_blade, maker.country, noise]
fields:
  maker: {link: makers}
  per_stage: {formula: power / stages, unit: W}
  per_blade: {formula: per_stage / 5, unit: W}
  per_worker: {formula: power / maker.workers, unit: W}
  prices: {fields: {load: {formula: birch.power * 2}}}
""",
    "records/sources.yml": """\
sheet: {name: Data sheet, label: S1}
review: {name: Trade review, label: S2}
leaflet: {name: Old leaflet, label: S3, status: deprecated}
forum: {name: Owners forum, label: S4}
register: {name: Company register, label: S5}
""",
    "records/makers.yml": """\
acme: {name: Acme, status: draft, source: register, country: Norway, staff: 10, owner: bolt}
bolt: {name: Bolt, source: register, country: Chile, staff: 20}
""",
    "site_config/collections/makers.yml": """\
index: [country]
fields:
  owner: {link: makers}
  workers: {formula: staff * 2}
""",
    "records/pumps/alder.yml": """\
name: Alder
status: draft
source: sheet
maker: bolt
power: 900 W
stages: 2
prices:
  - {region: north, cost: 310, load: 2 kW}
  - {region: south, cost: 290}
  - {region: east, cost: 330, load: 2 kW, source: leaflet}
""",
    "records/pumps/birch.yml": """\
name: Birch
source: sheet
maker: acme
power:
  value: 1.5 kW
  conflicts: [{value: 1.4 kW, source: review}]
stages: 4
""",
    "records/pumps/elm.yml": """\
name: Elm
status: contested
source: sheet
maker: {value: bolt, conflicts: [{value: acme, source: forum}]}
power: 600 W
stages: 3
""",
    "records/pumps/fir.yml": "name: Fir\nsource: leaflet\nmaker: bolt\npower: 70 W\nstages: 1\n",
    "records/pumps/oak.yml": """\
name: Oak
source: sheet
maker: bolt
power: 800 W
stages: 2
noise: {value: n/d, searched: [forum]}
""",
    "content/a.md": """\
---
pdf: true
---

# Pumps

## Power

[[alder]] draws {{ alder.power }}, [[birch]] {{ birch.power }}, [[elm]] {{ elm.power }} and
[[fir]] {{ fir.power }}.

```table
caption: Every pump
from: pumps
columns: [name, power, per_blade, noise, sources]
```
""",
}
