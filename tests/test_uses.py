"""The index of uses: every span at which a record, field, collection or anchor is named."""

import pytest

from sourcebook.base.files import Folder
from sourcebook.workspace import Workspace

FILES = {
    "site_config/collections/pumps.yml": """\
index: [name, power]
fields:
  per_stage: {formula: power / stages, unit: W}
  maker: {link: makers}
  size: {fields: {mass: {unit: kg}}}
""",
    "records/sources.yml": "sheet: {name: Sheet}\nreview: {name: Review}\n",
    "records/makers.csv": 'id,town,source\nacme,Ely,"review, sheet"\n',
    "records/pumps/alder.yml": "power: 1 W\nstages: 1\nmaker: acme\nsource: sheet\n",
    "records/pumps/birch.yml": """\
power: {value: 2 W, conflicts: [{value: 3 W, source: review}]}
stages: 2
size: {mass: 3 kg}
notes: After [[alder]], with {{ power }} [@sheet].
""",
    "content/a.md": """\
---
sources: [review]
---
# Page

## Scope {#sec-scope}

😀 {{ birch.power }} and {{ pumps/birch.size.mass }} [see @sheet, p. 3; @review].
[[birch|It]] is from {{ alder.maker.town }}, not `{{ birch.power }}` or alder.
{{ count(pumps[stages > 1]) }} in @sec-scope.

```table
from: pumps
where: stages > 0
sort: -power
columns: [name, size.mass, {label: A, value: power * 2}]
```
""",
    "content/b.md": "# Other\n\n[Scope](a.md#sec-scope)\n\n```table\nrows: [alder]\ncolumns: [name]\n```\n",
}
SETTINGS = "site_config/collections/pumps.yml"
# Each use is `path:line text`.
USES = {
    ("record", "pumps/birch"): [
        "content/a.md:8 birch",
        "content/a.md:8 pumps/birch",
        "content/a.md:9 birch",
    ],
    ("record", "pumps/alder"): [
        "content/a.md:9 alder",
        "content/b.md:6 alder",
        "records/pumps/birch.yml:4 alder",
    ],
    ("record", "makers/acme"): ["records/pumps/alder.yml:3 acme"],
    ("record", "sources/sheet"): [
        "content/a.md:8 sheet",
        "records/makers.csv:2 sheet",
        "records/pumps/alder.yml:4 sheet",
        "records/pumps/birch.yml:4 sheet",
    ],
    ("record", "sources/review"): [
        "content/a.md:2 review",
        "content/a.md:8 review",
        "records/makers.csv:2 review",
        "records/pumps/birch.yml:1 review",
    ],
    ("field", "pumps.power"): [
        "content/a.md:8 power",
        "content/a.md:15 power",
        "content/a.md:16 power",
        "records/pumps/birch.yml:4 power",
        f"{SETTINGS}:1 power",
        f"{SETTINGS}:3 power",
    ],
    ("field", "pumps.stages"): [
        "content/a.md:10 stages",
        "content/a.md:14 stages",
        f"{SETTINGS}:3 stages",
    ],
    ("field", "pumps.size.mass"): [
        "content/a.md:8 mass",
        "content/a.md:16 mass",
        f"{SETTINGS}:5 mass",
    ],
    ("field", "makers.town"): ["content/a.md:9 town"],
    ("collection", "pumps"): ["content/a.md:10 pumps", "content/a.md:13 pumps"],
    ("collection", "makers"): [f"{SETTINGS}:4 makers"],
    ("anchor", "a.md#sec-scope"): ["content/a.md:10 sec-scope", "content/b.md:3 sec-scope"],
}


def uses(workspace, files, name):
    edition = workspace.edition()
    assert not list(edition.log)
    found = []
    for span in edition.uses.get(name, []):
        line = files[span.path].split("\n")[span.line - 1]
        found.append(f"{span} {line[span.column - 1 : span.end_column - 1]}")
    return found


@pytest.mark.parametrize(("name", "expected"), USES.items(), ids=[name for _, name in USES])
def test_every_use_of_a_name_is_indexed(empty, name, expected):
    assert uses(Workspace(Folder(empty.write(FILES).root)), FILES, name) == expected


def test_the_index_follows_an_edit(empty):
    workspace, name = Workspace(Folder(empty.write(FILES).root)), ("record", "pumps/alder")
    assert uses(workspace, FILES, name) == USES[name]
    edit = {"content/b.md": "# Other\n\n[[alder]]\n"}
    empty.write(edit)
    first, _, last = USES[name]
    assert uses(workspace, FILES | edit, name) == [first, "content/b.md:3 alder", last]
