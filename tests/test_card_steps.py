"""The words and steps on the card of a derived value."""

import json

import pytest

from support import Html, Project

PUMPS = """\
a: {name: Alder, power: 900 W, rate: 5600 MT/s, width: 64 bit, heat: 20 °C, stages: 2}
b: {name: Birch, power: 1.5 kW, heat: 86 °F, stages: 3}
"""
CASES = {
    "change(a.power, b.power)": (
        "change from Power of Alder to Power of Birch",
        ["1.5 kW = 1,500 W (1 kW = 1,000 W)", "(1,500 W − 900 W) ÷ 900 W ≈ 66.67%"],
    ),
    "a.stages / (b.stages - 6) * 3": (
        "Stages of Alder ÷ (Stages of Birch − 6) × 3",
        ["3 − 6 = -3", "2 ÷ (-3) ≈ -0.666667", "(-0.666667) × 3 = -2"],
    ),
    "mean(pumps.heat)": ("mean of Heat of Pumps", ["86 °F = 30 °C", "(20 °C + 30 °C) ÷ 2 = 25 °C"]),
    "a.rate * a.width": ("Rate × Width", ["5,600 MT/s × 64 bit = 358,400 Mbit/s"]),
    "count(pumps[stages > 2])": ("number of Pumps (where Stages > 2)", None),
}


def cards_of(folder, files):
    Project(folder).write(files).build("--out", folder / "out")
    page = (folder / "out/a/index.html").read_text()
    return json.loads(Html(page).values("data-json")[0])["cards"]


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    text = "# A\n\n" + " ".join(f"{{{{ {one} }}}}" for one in CASES)
    files = {"records/pumps.yml": PUMPS, "content/a.md": text}
    return {one.get("formula"): one for one in cards_of(tmp_path_factory.mktemp("steps"), files)}


@pytest.mark.parametrize("formula", CASES)
def test_words_and_steps(cards, formula):
    assert (cards[formula]["words"], cards[formula].get("steps")) == CASES[formula]


def test_a_card_stays_small_in_a_column_that_rests_on_every_row(tmp_path):
    rows = "".join(f"p{at}: {{mw: {at + 1}{f', cost: {at}' * (at % 2)}}}\n" for at in range(300))
    table = "from: plants\ncolumns: [name, mw / sum(plants.mw), mw / sum(plants.cost)]"
    files = {
        "records/plants.yml": rows,
        "site_config/collections/plants.yml": "pages: false\n",
        "content/a.md": f"# A\n\n```table\n{table}\n```\n",
    }
    cards = cards_of(tmp_path, files)
    assert max(len(json.dumps(one)) for one in cards if "rows" not in one) < 1_200
    assert [one["name"] for one in cards[-1]["missing"]] == ["p0", "p2", "p4", "p6", "p8"]
    assert cards[-1]["moreMissing"]
