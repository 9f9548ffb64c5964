"""Results that are likely to mislead get a warning, and rest on the right evidence."""

import pytest

PLANTS = {
    "records/plants.csv": """\
id,fuel,share,cost,opened,staff
ash,Coal,60%,40,45366,45366
bay,Wind,30%,,43831,12
elm,Wind,10%,70,2021-05-01,8
""",
    "site_config/collections/plants.yml": "fields: {capacity: {unit: MW}}\n",
}


@pytest.fixture
def plants(empty):
    return empty.write(PLANTS)


def table(*lines):
    return "\n".join(["```table", "from: plants", *lines, "```"])


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [
        ("{{ count(plants[share < 40]) }}", "unit-mismatch", "write 40%"),
        ("{{ 100 - ash.share }}", "unit-mismatch", "write 100%"),
        ("{{ assert 40 > ash.share }}", "unit-mismatch", "write 40%"),
        ("{{ min(ash.share, 50) }}", "unit-mismatch", "write 50%"),
        (table("where: share < 40", "columns: [name]"), "unit-mismatch", "write 40%"),
        ("{{ ash.capacity }}", "silent-gap", '"capacity"'),
        ('{{ count(plants[status != "draft"]) }}', "silent-gap", '"status"'),
        (table("columns: [name, capacity]"), "silent-gap", '"capacity"'),
        (table("sort: capacity", "columns: [name]"), "silent-gap", '"capacity"'),
        ('{{ count(plants[fuel = "coal"]) }}', "silent-gap", '"Coal"'),
        ('{{ count(plants[cost > 1 and fuel != "COAL"]) }}', "silent-gap", '"Coal"'),
        (table('where: fuel in ["Coal", "wind"]', "columns: [name]"), "silent-gap", '"Wind"'),
        *(
            (f"{{{{ {name}(plants.cost) * 2 }}}}", "silent-gap", "in bay")
            for name in ("sum", "mean", "min", "max")
        ),
        ("{{ count(plants[opened >= 2022]) }}", "ambiguous-value", "type: date"),
        ("{{ assert bay.opened > 2021 }}", "ambiguous-value", "type: date"),
        (table("sort: opened", "columns: [name]"), "mixed-sort", "type: date"),
    ],
)
def test_warned_of(plants, text, code, said):
    [one] = plants.say(text).diagnostics()
    assert (one["severity"], one["code"], one["path"]) == ("warning", code, "content/a.md")
    assert said in one["message"] + one["hint"]


@pytest.mark.parametrize(
    "text",
    [
        "{{ count(plants[share < 0.4]) }} {{ count(plants[share < 40%]) }} {{ 1 - ash.share }}",
        '{{ count(plants[fuel = "Gas"]) }} {{ bay.cost }} {{ count(plants[staff > 2020]) }}',
        '{{ sum(plants[cost not in ["n/d", "n/a"]].cost) }}',
        "| Cost |\n|---|\n| {{ sum(plants.cost) }} |",
    ],
)
def test_not_warned_of(plants, text):
    assert plants.say(text).problems() == []


def test_a_formula_is_warned_of_once_at_its_line(plants):
    plants.write(
        {"site_config/collections/plants.yml": "fields:\n  rest: {formula: 100 - share}\n"}
    )
    assert plants.say("{{ ash.rest }}").problems() == [
        "site_config/collections/plants.yml:2 unit-mismatch"
    ]


def test_date_serials_are_dates_once_declared(plants):
    plants.write({"site_config/collections/plants.yml": "fields: {opened: {type: date}}"})
    assert plants.eval("plants[opened >= 2021].id") == "ash, elm"


@pytest.mark.parametrize(
    ("expression", "sources"),
    [
        ("count(pumps[power > 100 W])", "sheet"),
        ("count(pumps[power > 100 W][mass > 1 kg])", "scale, sheet"),
        ("count(pumps)", "maker, other"),
    ],
)
def test_a_count_rests_on_what_it_read(empty, expression, sources):
    empty.write(
        {
            "records/sources.yml": "blog: {}\nrival: {}\nsheet: {}\nscale: {}\nmaker: {}\nother: {}\n",
            "records/pumps.yml": """\
a:
  source: maker
  colour: {value: red, source: blog, conflicts: [{value: blue, source: rival}]}
  power: {value: 900 W, source: sheet}
  mass: {value: 2 kg, source: scale}
  stages: 2
b: {source: other, power: 10 W}
""",
        }
    )
    printed = empty.run("eval", expression).out
    assert f"sources: {sources}\n" in printed
    assert "conflict" not in printed


def test_a_hint_prefers_the_longer_id(empty):
    empty.write({"records/p.yml": "h100-sxm: {bw: 3}\nv100: {bw: 1}\n"})
    assert '"h100-sxm"' in empty.run("eval", "h100.bw", status=1).err


def test_a_line_along_texts_follows_the_file(empty):
    empty.write({"records/p.csv": "MONTH,N\nJan,1\nFeb,2\nMar,3\nApr,4\n"})
    text = empty.say("```chart\nkind: line\nfrom: p\nx: month\ny: n\n```").export()
    assert sorted(["Apr", "Feb", "Jan", "Mar"], key=text.index) == ["Jan", "Feb", "Mar", "Apr"]
