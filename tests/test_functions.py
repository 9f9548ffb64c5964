"""Powers, statistics, gaps left out, the highest row, and a whole collection inside a cell."""

import random
import statistics
from fractions import Fraction

import pytest

from sourcebook.expr import operations
from support import Project

PLANTS = {
    "records/sources.yml": "register: {name: Plant register}\nsurvey: {name: Field survey}\n",
    "records/plants.csv": """\
id,name,fuel,mw,cost,opened,area,source,status
ash,Ash,Coal,600,40,2001-05,16 m^2,register,
bay,Bay,Wind,100,80,2019-03,,survey,draft
cove,Cove,Coal,200,50,1998-11,,register,
dale,Dale,Solar,50,n/d,,,survey,
elm,Elm,Wind,50,50,2019-01,,register,
""",
    "records/fuels.yml": "coal: {kind: Coal}\nwind: {kind: Wind}\n",
    "site_config/collections/plants.yml": "fields: {mw: {unit: MW}}\n",
}


@pytest.fixture(scope="module")
def plants(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("plants")).write(PLANTS)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("2 ^ 10 + sqrt(16)", "1,028"),
        ("2 ^ 3 ^ 2", "512"),
        ("2 * 3 ^ 2", "18"),
        ("-(2 ^ 2) + (-2) ^ 3", "-12"),
        ("0 + -ash.cost ^ 2", "-1,600"),
        ("2 ^ -2", "0.25"),
        ("0 ^ 0", "1"),
        ("8 ^ (1 / 3) = 2", "yes"),
        ("sqrt(1 / 9) * 3 = 1", "yes"),
        ("sqrt(2) | round(20)", "1.41421356237309504880"),
        ("105% ^ 2", "1.103"),
        ("1.0000001 ^ 10000000", "2.718"),
        ("(3 m) ^ 2", "9 m^2"),
        ("sqrt(ash.area)", "4 m"),
        ("dale.cost ^ 2", "n/d"),
        ("growth(100, 200, 10) | round(1)", "7.2%"),
        ("growth(100 MW, 0.121 GW, 2) = 10%", "yes"),
        ("growth(200, 50, 2)", "-50%"),
        ("median(plants.mw)", "100 MW"),
        ("median(1 kW, 500 W, 2 kW, 3 kW)", "1.5 kW"),
        ("median(plants.cost)", "n/d"),
        ("median(known(plants.cost))", "50"),
        ("mean(known(plants.cost))", "55"),
        ("count(known(plants.cost))", "4"),
        ('count(known(plants[fuel = "Solar"].cost))', "0"),
        ('sum(known(plants[fuel = "Solar"].cost))', "n/d"),
        ("sum(known(ash.cost, dale.cost, 2))", "42"),
        ('weighted(plants[fuel = "Coal"].cost, plants[fuel = "Coal"].mw)', "42.5"),
        ("weighted(plants.cost, plants.mw)", "n/d"),
        ("weighted(known(plants.cost), plants.mw) = 44500 / 950", "yes"),
        ("weighted(known(plants.cost), known(plants.mw)) = 44500 / 950", "yes"),
        ("weighted([1 kW, 500 W], [1, 4])", "0.6 kW"),
        ("highest(plants, cost).name", "Bay"),
        ("highest(plants, cost)", "Bay"),
        ("lowest(plants, opened).mw", "200 MW"),
        ('lowest(plants[fuel = "Wind"], cost * mw).name', "Elm"),
        ('highest(plants[fuel = "Solar"], cost).name', "n/d"),
        ('highest(plants[fuel = "Gas"], cost).name', "n/d"),
        ("count(plants[mw > mean(plants.mw)])", "1"),
        ('count(plants[status = "draft"])', "1"),
        ("known(ash.cost) | round(1)", "40.0"),
        ("growth(100, 121, 2 years)", "10%"),
        ("mean(100.012 ± 0.002 g, 100.034 ± 0.002 g)", "100.023 ± 0.002 g"),
        ("1000.01–1000.04 W * 1", "1,000.01–1,000.04 W"),
        ("0.00008089 | sci(3)", "8.09 × 10⁻⁵"),
        ("-99960 W | sci(3)", "-1.00 × 10⁵ W"),
    ],
)
def test_value(plants, expression, text):
    assert plants.eval(expression) == text


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("-2 ^ 2", "write (-2) ^ 2 or -(2 ^ 2)"),
        ("2^2", "a space on each side"),
        ("sqrt(-4)", "no such root"),
        ("sqrt(ash.mw)", "MW has no such root"),
        ("2 ^ ash.mw", "no plain number"),
        ("9 ^ 9 ^ 9", "past the limit"),
        ("0 ^ -1", "division-by-zero"),
        ("growth(-1, 2, 3)", "use change(old, new)"),
        ("growth(1 W, 2 B, 3)", "do not fit"),
        ("growth(1, 2, 5 kg)", "no number of periods"),
        ("growth(1, 2, 0)", "no number of periods"),
        ("2 ^ (1 to 3)", "a range or a bound"),
        ("weighted([10, 10], [1 to 3, 1])", "a range or a bound"),
        ("sum(20 °C, 300 K)", "cannot be added"),
        ("growth(1, 2)", "write growth(old, new, periods)"),
        ("lowest(plants, mw).name", "dale (50 MW), elm (50 MW)"),
        ("highest(plants.mw, mw)", "needs records or rows"),
        ("highest(plants, fuel)", "cannot compute with the text"),
        ("highest(plants, cost).nope", 'no field "nope"'),
        ("weighted(plants.mw, [1, 2])", "5 values, but 2 weights"),
        ('weighted(plants[fuel = "Coal"].cost, plants[fuel = "Wind"].mw)', "would get the weight"),
        ("weighted([1, 2], [0, 0])", "add up to zero"),
    ],
)
def test_mistake(plants, expression, said):
    assert said in plants.run("eval", expression, status=1).err


def test_a_bound_that_may_pass_the_highest_is_no_answer(empty):
    empty.write({"records/p.yml": "a: {w: 9 W}\nb: {w: '>5 W'}\nc: {w: 1 W}\n"})
    assert "a (9 W), b (>5 W)" in empty.run("eval", "highest(p, w)", status=1).err
    assert empty.eval("lowest(p, w)") == "c"
    assert empty.eval("median(p.w) < 10 W") == "yes"
    assert empty.eval("median(p.w) < 8 W") == "n/d"
    assert empty.eval("b.w ^ 2 > (5 W) ^ 2") == "yes"


def test_statistics_agree_with_the_standard_library(empty):
    draw = random.Random(12)
    for _ in range(25):
        count = draw.randint(1, 9)
        values = [Fraction(draw.randint(-999, 999), 10) for _ in range(count)]
        weights = [draw.randint(1, 50) for _ in range(count)]
        listed = f"[{', '.join(str(float(one)) for one in values)}]"
        weighted = sum(a * b for a, b in zip(values, weights, strict=True)) / sum(weights)
        for call, wanted in (
            (f"median({listed})", statistics.median(values)),
            (f"weighted({listed}, {weights})", weighted),
        ):
            assert empty.eval(f"{call} = {wanted.numerator} / {wanted.denominator}") == "yes"
        old, new, periods = weights[0], draw.randint(1, 999), draw.randint(1, 40)
        rate = empty.eval(f"growth({old}, {new}, {periods}) | round(8) | number").replace(",", "")
        assert float(rate) == pytest.approx(100 * ((new / old) ** (1 / periods) - 1), abs=1e-7)


def _table(*values, source="plants", more=""):
    columns = "".join(f"  - {{label: C, value: '{one}'}}\n" for one in values)
    return f"```table\nfrom: {source}\n{more}columns:\n  - name\n{columns}```"


def test_a_cell_reads_a_whole_collection_and_keeps_its_evidence(empty):
    share = 'mw / sum(plants.mw) | to("%")'
    empty.write(PLANTS).say(_table(share, more="where: mw > median(plants.mw)\n"))
    text = empty.export()
    assert "| Ash | 60% | | Cove | 20% |" in text
    assert "Field survey" in text, "only rows inside the sum rest on it"
    assert "Status: Bay is a draft." in text


def test_what_depends_on_the_row_is_not_shared(empty):
    empty.write(PLANTS).say(
        _table("max(mw, mean(plants.mw))")
        + "\n\n"
        + _table("sum(plants[fuel = kind].mw)", "highest(plants[fuel = kind], mw)", source="fuels")
    )
    text = empty.export()
    assert "| Ash | 600 MW | | Bay | 200 MW |" in text
    assert "| coal | 800 MW | Ash | | wind | 150 MW | Bay |" in text


@pytest.mark.parametrize(
    "test", ["fuel = this.fuel", "this.fuel = fuel", 'this["fuel"] = this["fuel"]']
)
def test_this_in_a_selector_of_a_collection_is_the_row_of_the_table(empty, test):
    share = f'sum(plants[{test}].mw) | to("GW")'
    empty.write(PLANTS).say(_table(share, "count(plants[mw > this.mw * 1])"))
    assert "| Ash | 0.8 GW | 0 | | Bay | 0.15 GW | 2 |" in empty.export()
    empty.say(f"```table\nfrom: plants\ngroup: fuel\ncolumns: [fuel, '{share}']\n```")
    assert "| Coal | 0.8 GW | | Wind | 0.15 GW |" in empty.export()


@pytest.mark.parametrize(
    ("written", "in_mg"),
    [
        ("1.2 ± 0.1 × 10⁻³ g", "1.2 ± 0.1 mg"),
        ("(1.2 ± 0.1) × 10⁻³ g", "1.2 ± 0.1 mg"),
        ("(1.1 ± 0.1) g", "1,100 ± 100 mg"),
        ("1–2 × 10⁻³ g", "1–2 mg"),
    ],
)
def test_a_power_of_ten_or_unit_after_a_range_is_that_of_both_numbers(empty, written, in_mg):
    empty.write({"records/p.csv": f"id,mass\na,{written}\n"})
    assert (empty.eval("a.mass"), empty.eval('a.mass | to("mg")')) == (written, in_mg)


def test_a_total_in_a_formula_is_worked_out_once(empty, monkeypatch):
    formula = "fields: {mw: {unit: MW}, share: {formula: mw / sum(plants.mw), unit: '%'}}\n"
    empty.write(PLANTS | {"site_config/collections/plants.yml": formula})
    empty.say(_table("share", "mw - mean(plants.mw)"))
    calls, call = [], operations._call
    monkeypatch.setattr(
        operations, "_call", lambda name, *rest: calls.append(name) or call(name, *rest)
    )
    assert "| Ash | 60% | 400 MW |" in empty.export()
    assert sorted(calls) == ["mean", "sum"]


def test_a_formula_that_sums_itself_is_a_cycle(empty):
    settings = {
        "site_config/collections/plants.yml": "fields: {x: {formula: mw / sum(plants.x)}}\n"
    }
    codes = {one["code"] for one in empty.write(PLANTS | settings).diagnostics()}
    assert codes == {"formula-cycle"}


def test_reading_a_collection_anew_for_each_row_has_a_limit(empty, monkeypatch):
    monkeypatch.setattr("sourcebook.base.limits.ROWS_REREAD", 12)
    empty.write(PLANTS).say(_table("max(mw, plants.mw)"))
    assert empty.problems() == ["content/a.md:9 limit"]


def test_the_rows_of_a_group_share_a_value_by_the_rule_that_groups_them(empty):
    table = "```table\nfrom: p\ngroup: kind\ncolumns: [kind, x]\n```"
    empty.write({"records/p.csv": "id,kind,x\na,k,1–3 W\nb,k,0–4 W\n"}).say(table)
    assert 'differ in "x"' in empty.run("check", status=1).err
    empty.write({"records/p.csv": "id,kind,x\na,k,2026-09-28\nb,k,28 Sep 2026\n"})
    assert "| k | 2026-09-28 |" in empty.export()
