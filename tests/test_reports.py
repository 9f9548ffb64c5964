"""Sections, labels, source maps, references and reconciliation."""

from support import assert_sound

REPORT = {
    "content/r/index.md": "---\ntype: report\ntitle: Pumps\nsubtitle: A survey\ndate: 2026-03\n---\n\nIn short [@review].\n",
    "content/r/1-scope.md": "---\nsources: [alder-sheet]\n---\n# Scope {#sec-scope}\n\nSee @sec-ratio, @tbl-all and [[birch]].\n\n## Notes\n",
    "content/r/2-all.md": "# All\n\n```table\nid: tbl-all\ncaption: Both\nrows: [birch]\ncolumns: [name, power, per_stage]\n```\n\n## Notes\n\n[Up](#notes).\n",
    "content/r/10-ratio.md": "# Ratio {#sec-ratio}\n\nAs @sec-scope says, {{ alder.per_stage }}.[^1]\n\n[^1]: Roughly.\n",
}
EXPORT = """\
# Pumps

A survey

2026-03

In short [N01].

Sources: N01

## 01 Scope

See [Section 03](#03-ratio), Table 1 and Birch.

### Notes

Sources: D01

## 02 All

**Table 1.** Both

| Name | Power | Power per stage |
| --- | ---: | ---: |
| Birch | 1.5 kW† | 375 W† |

### Notes

[Up](#notes-1).

**† Source reconciliation**

- Birch, Power: **1.5 kW** [D02] is used. Also given: 1.4 kW [N01]. Measured on a bench.

Sources: D02, N01

## 03 Ratio

As [Section 01](#01-scope) says, 450 W.[^1]

Status: Alder is a draft.

Sources: D01

## Source map

- Pumps — N01
- 01 Scope — D01
- 02 All — D02, N01
- 03 Ratio — D01

## References

### Data sheets

- [D01] Alder data sheet. <https://example.org/alder>.
- [D02] Birch data sheet. <https://example.org/birch>.

### News

- [N01] Trade review. Accessed 2026-03-01.

[^1]: Roughly.
"""


def test_the_export_of_a_report(project):
    assert project.write(REPORT).markdown("content/r") == EXPORT


def test_the_pages_of_a_report(project):
    project.write(REPORT).write({"content/b.md": "See @sec-ratio."}).build("--strict")
    assert_sound(project.site)
    assert "| 02 All | D02, N01 |" in project.page("r/source-map")
    assert "Trade review. Accessed 2026-03-01. Used in Pumps · 02 All" in project.page(
        "r/references"
    )
    assert "Pumps 01 Scope" in project.page("records/pumps/birch")
    assert "Section 03 of Pumps" in project.page("b")
    whole = project.page("r/full")
    places = [
        whole.index(text)
        for text in ("01 Scope", "02 All", "03 Ratio", "Roughly.", "Source map", "References")
    ]
    assert places == sorted(places)
    assert '<a href="#notes-1">Up</a>' in project.html("r/full")
    chapter = (project.site / "r/2-all/index.html").read_text("utf-8")
    assert '<link rel="prev" href="../1-scope/">' in chapter
    assert '<link rel="next" href="../10-ratio/">' in chapter


def test_one_file_as_a_report(project):
    project.write(
        {
            "content/a.md": "---\ntype: report\ntitle: T\n---\n## Old\n\n{{ alder.stages }}\n\n### Deep\n\n[@review]\n\n## New\n\n{{ birch.noise }}\n"
        }
    )
    assert "01 Old — D01, N01 02 New — D02" in project.export()


def test_a_name_a_link_and_a_condition_add_no_source(project):
    project.say(
        "[[alder]] {{ birch.name }} {{ cedar.power }}\n\n```table\nfrom: pumps\nwhere: stages > 1\nsort: power\ncolumns: [name]\n```"
    )
    assert "Source" not in project.export()


def test_a_link_that_a_path_follows_brings_its_own_evidence(project):
    kit = "k: {pump: {value: alder, source: review, conflicts: [{value: birch, source: birch-sheet}]}}"
    project.write(
        {
            "records/kits.yml": kit,
            "site_config/collections/kits.yml": "fields: {pump: {link: pumps}}",
        }
    )
    text = project.say("{{ k.pump.stages }} stages").export()
    assert "2† stages" in text
    assert "Sources: D01, D02, N01" in text
    assert_sound(project.build("--strict").site)


def test_a_footnote_backs_each_section_that_refers_to_it(project):
    project.say("a[^1]\n\n## Two\n\nb[^1]\n\n[^1]: See [@review].")
    assert "One — N01 Two — N01" in project.export()


def test_a_footnote_may_refer_to_itself(project):
    project.say("a[^1] b[^1]\n\n[^1]: See[^1] and[^2].\n[^2]: Back to[^1].")
    assert project.markdown().count("[^1]:") == 1
    assert_sound(project.build("--strict").site)


def test_pinned_labels_are_kept_and_the_rest_take_the_free_numbers(project):
    project.write(
        {
            "records/sources/more.yml": "- {id: a, label: N01}\n- {id: b, label: N02}\n- {id: c, label: D07}\n"
        }
    )
    assert "[N03; N01; D07]" in project.say("[@review; @a; @c]").export()
    project.write({"records/sources/most.yml": "id: d\nlabel: N01\n"})
    assert project.problems() == ["records/sources/most.yml:2 repeated-label"]


def test_with_no_groups_labels_are_numbers_in_numeric_order(empty):
    empty.write({"records/sources.yml": "".join(f"s{at}: {{name: S}}\n" for at in range(11))})
    empty.say(" ".join(f"[@s{at}]" for at in range(11)))
    assert "Sources: 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11" in empty.export()
    empty.write({"site_config/sourcebook.yml": "section_sources: false\n"})
    assert "Sources:" not in empty.export()


def test_a_whole_reference(empty):
    source = "name: Why?\nauthors: [A. One, B. Two]\nvenue: V\npublisher: P\npublished: 2020\ndoi: 10.1/x\naccessed: 2026-01-02\nnotes: Read *twice*\n"
    empty.write({"records/sources/s.yml": source}).say("[@s]")
    assert (
        "- [1] A. One, B. Two. Why? V. P. 2020. <https://doi.org/10.1/x>. Accessed 2026-01-02. Read *twice*.\n"
        in empty.markdown()
    )


def test_a_chapter_cannot_take_the_address_of_a_made_page(project):
    project.write(
        REPORT | {"content/r/references.md": "# Mine\n", "content/records/pumps/birch.md": "# B\n"}
    )
    assert project.problems() == [
        "content/r/references.md:1 address-clash",
        "content/records/pumps/birch.md:1 address-clash",
    ]


def test_an_export_never_overwrites_its_chapter(project):
    project.say("Text.").run(
        "export", "content/a.md", "--to", "markdown", "-o", "content/a.md", status=1
    )
    assert (project.root / "content/a.md").read_text().endswith("## One\n\nText.\n")
    project.run("export", "content/b.md", "--to", "markdown", status=2)
