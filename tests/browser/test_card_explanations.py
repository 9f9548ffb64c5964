"""Cards that explain: an n/d, a formula, an assertion. And how a finger or a key reaches them."""

import json
import re

import pytest
from playwright.sync_api import expect

FILES = {
    "records/pumps.yml": """\
alder:
  name: Alder
  source: sheet
  kind: piston
  power: {value: 900 W, qualifier: peak}
  run: 30 min
  mass: {value: n/d, searched: [review]}
  stages: 2
  prices: [{region: north, cost: 5}, {region: south, tax: 1}]
birch:
  name: Birch
  source: sheet
  kind: screw
  power: {value: 1.5 kW, qualifier: rated}
  run: 2 h
  mass: 20 kg
  stages: 3
cedar: {name: Cedar, source: leaflet, kind: screw, power: 2 kW, mass: n/d}
""",
    "records/sources.yml": """\
sheet: {name: Data sheet, published: 2020}
review: {name: Trade review}
leaflet: {name: Old leaflet}
""",
    "site_config/collections/pumps.yml": """\
index: [id, run, energy, mass / power]
fields:
  power: {label: Rated power}
  run: {label: Running time}
  energy: {formula: power * run | round(2), unit: kWh}
""",
    "content/gaps.md": """\
# Gaps

Absent {{ cedar.run }}, derived {{ cedar.energy }}.

## Others

Searched {{ alder.mass }}, unsearched {{ cedar.mass }}, ratio {{ alder.mass / birch.mass }},
no row {{ pumps[kind = "gear"].power }}.

```table
from: pumps
columns: [name, {value: run, total: sum}, energy]
```
""",
    "content/absent.md": "# Absent\n\n{{ cedar.run }} and {{ cedar.run * 2 }}.\n",
    "content/sums.md": """\
# Sums

Ratio {{ birch.power / alder.power | round(1) }}, energy {{ alder.energy }},
count {{ count(pumps) }}, name {{ alder.name }}, year {{ sheet.published }}.

Birch is stronger.{{ assert birch.power > 1.5 * alder.power }} It has {{ birch.stages }}
stages [@sheet], and a note[^a] too.

| Pump | Verdict |
|---|---|
| Birch | heavy{{ assert birch.mass > 10 kg }} |

[^a]: A note.
""",
}


@pytest.fixture(scope="module")
def pumps(publish):
    return publish("explained", FILES)


def opened(reader, mark, *texts):
    mark.click()
    for text in texts:
        expect(reader.card).to_contain_text(text)
    text = reader.card.inner_text()
    reader.page.keyboard.press("Escape")
    return text


def test_each_gap_says_what_is_missing_and_what_was_searched(visit, pumps):
    reader = visit(pumps, "gaps/").settle()
    absent = "Cedar · Running timeThe record does not give it. No search is recorded."
    expected = [
        absent,
        absent,
        "SearchedTrade review",
        "SearchedNo search is recorded.",
        "Alder · MassIt is not established. Searched: Trade review",
        "Rated powerNo row fits the selection.",
        *[absent] * 3,  # Two cells and the total.
    ]
    for mark, text in zip(reader.page.locator(".sb-missing").all(), expected, strict=True):
        opened(reader, mark, text)


@pytest.mark.parametrize("address", ["", "compare.html?id=birch&id=cedar", "alder/"])
def test_gaps_open_among_the_records_too(visit, pumps, address):
    reader = visit(pumps, f"records/pumps/{address}").settle()
    marks = reader.page.locator("article .sb-missing")
    expect(marks.first).to_be_visible()
    for mark in marks.all():
        mark.click()
        expect(reader.card).to_contain_text(re.compile("No search is recorded|Searched:? ?Trade"))
        reader.page.keyboard.press("Escape")


def test_a_key_that_a_record_lacks_brings_no_source(pumps):
    assert "Old leaflet" not in (pumps.folder / "absent/index.html").read_text()


def test_a_formula_can_be_redone_by_hand(visit, pumps):
    reader = visit(pumps, "sums/").settle()
    opened(
        reader,
        reader.value("1.7"),
        "Rated power of Birch ÷ Rated power of Alder, rounded to 1 decimal place",
        "900 W = 0.9 kW1 kW = 1,000 W",
        "1.5 kW ÷ 0.9 kW ≈ 1.66667",
        "1.66667, rounded to 1 decimal place, is 1.7",
        "1.5 kW rated",
        "900 W peak",
    )
    for address in ("sums/", "records/pumps/", "records/pumps/compare.html?id=alder"):
        mark = reader.go(address).settle().value("0.45 kWh")
        opened(reader, mark, "Rated power × Running time", "900 W × 30 min = ", "1 kWh = ")


def test_the_public_json_has_no_explanations(pumps):
    alder = json.loads((pumps.folder / "records/pumps.json").read_text())["records"][0]
    assert set(alder["facts"]["energy"]) == {
        "text",
        "value",
        "unit",
        "formula",
        "sources",
        "inputs",
    }


def test_a_count_names_its_rows_and_no_field(visit, pumps):
    reader = visit(pumps, "sums/").settle()
    mark = reader.page.get_by_role("link", name="3", exact=True).first
    text = opened(reader, mark, "number of Pumps", "3 rows Pumps", "Alder, Birch, Cedar.")
    assert "Kind" not in text


def test_an_assertion_has_a_mark_that_is_no_text(visit, pumps):
    reader = visit(pumps, "sums/").settle()
    mark = reader.page.get_by_role("link", name="The figures behind this claim").first
    claim = "Rated power of Birch > 1.5 × Rated power of Alder"
    opened(reader, mark, "bear it out", claim, "1.5 kW > 1.35 kW: yes", "Data sheet")
    copied = mark.evaluate(
        "mark => (getSelection().selectAllChildren(mark.parentNode), String(getSelection()))"
    )
    assert copied.startswith("Birch is stronger. It has")
    assert reader.download_csv() == [{"Pump": "Birch", "Verdict": "heavy"}]
    mark.click()
    expect(reader.card).to_be_focused()
    assert reader.findings("article, .sb-card") == []


def test_a_name_shows_the_sources_of_its_record(visit, pumps):
    reader = visit(pumps, "sums/").settle()
    for text in ("Alder", "2020"):
        opened(reader, reader.value(text), "SourceData sheet")
    opened(reader, reader.go("records/pumps/").settle().value("alder"), "SourceData sheet")


@pytest.mark.parametrize("value", ["1.7", "Alder"])
def test_the_first_stop_in_a_card_is_a_source(visit, pumps, value):
    reader = visit(pumps, "sums/").settle()
    reader.value(value).press("Enter")
    expect(reader.card).to_be_focused()
    reader.page.keyboard.press("Tab")
    expect(reader.page.locator(":focus")).to_have_text("Data sheet")


def test_a_preview_that_loads_late_leaves_the_pinned_card_alone(visit, pumps):
    reader = visit(pumps, "sums/").settle()
    delay_first_load = """async (value, url) => {
      const { evidenceOf, withEvidence } = await import(url);
      const evidence = evidenceOf(value);
      const late = () => new Promise((done) => (window.arrive = () => done(evidence)));
      withEvidence(value, () => (window.arrive ? evidence : late()));
    }"""
    reader.value("1.7").evaluate(delay_first_load, f"{pumps.url}assets/sourcebook/evidence.js")
    reader.value("1.7").press("Enter")
    expect(reader.card).to_be_focused()
    reader.page.keyboard.press("Tab")
    reader.page.evaluate("() => (window.arrive(), new Promise(requestAnimationFrame))")
    expect(reader.page.locator(":focus")).to_have_text("Data sheet")


def test_marks_are_large_enough_to_touch_and_move_no_text(visit, pumps):
    page = visit(pumps, "sums/", width=390, has_touch=True).settle().page
    marks = "p :is(.sb-value, .sb-label, .footnote-ref, .sb-claim)"
    for mark in page.locator(marks).all():
        box = mark.bounding_box()
        assert min(box["width"], box["height"]) >= 23, mark.evaluate("mark => mark.outerHTML")
    height = page.locator("article").bounding_box()["height"]
    page.add_style_tag(content=f"{marks} {{ padding: 0 !important; margin: 0 !important }}")
    assert page.locator("article").bounding_box()["height"] == height
