"""`sourcebook serve`: after any edit it shows what a clean build would."""

import json
import random
import shutil
import time
import urllib.error
import urllib.request

import pytest

from sourcebook.base.files import Folder
from sourcebook.site.output import MANIFEST
from sourcebook.site.preview import Preview
from support import tree

REPORT = {
    "content/r/index.md": "---\ntype: report\ntitle: R\n---\n",
    "content/r/1.md": "# All {#sec-all}\n\n```table\nfrom: pumps\nsort: power\ncolumns: [name, per_stage]\n```\n",
    "content/a.md": "# A\n\n{{ birch.power }} [[alder]] [@review] @sec-all [](r/1.md)\n",
    "records/kits.yml": "k: {pump: alder, notes: '{{ birch.stages }} [[birch]] [](/a.md)'}\n",
    "site_config/collections/kits.yml": "fields:\n  pump: {link: pumps}\n  twice: {formula: pump.power * 2}\n",
}


def edits(rng):
    """Each is a file and its new text; None deletes it."""
    n, name = rng.randint(1, 99), rng.choice(["dogwood", "elm"])
    pump = f"name: P{n}\nsource: {rng.choice(['review', 'alder-sheet', 'https://example.org/x'])}\nstages: {n}\npower: {n} W\n"
    sources = f"alder-sheet: {{name: A{n}, kind: datasheet}}\nbirch-sheet: {{label: N0{n % 3 + 1}}}\nreview: {{name: R{n}}}\n"
    return [
        ("records/pumps/alder.yml", pump + rng.choice(["", "status: draft\n"])),
        ("records/pumps/birch.yml", pump),
        (f"records/pumps/{name}.yml", rng.choice([None, pump + "notes: '[[alder]]'\n"])),
        ("records/pumps/elm.yml", rng.choice([None, "name: ["])),
        ("records/sources.yml", sources),
        ("content/r/1.md", REPORT["content/r/1.md"].replace("All", f"All {n}")),
        (f"content/r/0-{name}.md", rng.choice([None, f"# New\n\n{{{{ alder.stages }}}} {n}\n"])),
        ("content/a.md", REPORT["content/a.md"] + rng.choice([f"\n## More {n}\n", "\n[[elm]]\n"])),
        ("content/logo.txt", rng.choice([None, str(n)])),
        (
            "site_config/collections/pumps.yml",
            f"title: T{n}\nfields: {{per_stage: {{formula: power / {n}}}}}\n",
        ),
        ("site_config/sourcebook.yml", rng.choice([None, "section_sources: false\n"])),
        ("templates/banner.html", rng.choice([None, f"<p>Banner {n}</p>"])),
        ("snapshots/alder-sheet.txt", rng.choice([None, f"It draws {n} W."])),
        ("mkdocs.yml", rng.choice([None, f"site_name: S{n}\nsite_url: https://example.org/\n"])),
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_after_each_random_edit_the_preview_equals_a_clean_build(project, tmp_path, seed):
    rng = random.Random(seed)
    preview = Preview(Folder(project.write(REPORT).root), tmp_path)
    preview.refresh()
    kinds = [*range(len(edits(rng)))] * 2
    rng.shuffle(kinds)
    last = tree(project.build().site)
    for kind in kinds:
        path, text = edits(rng)[kind]
        if text is None:
            (project.root / path).unlink(missing_ok=True)
        else:
            project.write({path: text})
        preview.refresh()
        found = sorted((one.place.path, one.place.line, one.code) for one in preview.log)
        assert found == sorted(
            (one["path"], one["line"], one["code"]) for one in project.diagnostics()
        )
        if not preview.log.fails():
            built = tree(project.build().site)
            for name in (built.keys() | last.keys()) - {MANIFEST}:
                assert preview.file(name) == built.get(name), (path, name)
            last = built


class Served:
    def __init__(self, address):
        self.address = address

    def get(self, path, **headers):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            return (
                opener.open(
                    urllib.request.Request(self.address + path, headers=headers), timeout=30
                )
                .read()
                .decode()
            )
        except urllib.error.HTTPError as error:
            return str(error.code)

    def until(self, path, holds):
        deadline = time.monotonic() + 30
        while not holds(text := self.get(path)):
            assert time.monotonic() < deadline, text
            time.sleep(0.05)
        return text


@pytest.fixture
def served(project):
    with project.write(REPORT).serving() as address:
        yield Served(address)


def test_the_server_follows_edits_mistakes_and_new_folders(project, served):
    status = "__sourcebook/status"
    assert "1.5 kW" in served.get("a")
    project.write({"content/a.md": "# A\n\n{{ birch.powr }}\n"})
    served.until(status, lambda text: "content/a.md:3" in text)
    assert "1.5 kW" in served.get("a/")
    project.write({"content/a.md": "# A\n\nMended.\n"})
    served.until("a/", lambda text: "Mended." in text)
    assert json.loads(served.get(status))["mistakes"] == []
    project.write({"templates/banner.html": "Own banner"})
    served.until("records/pumps/alder/", lambda text: "Own banner" in text)
    shutil.move(
        project.root / "records/pumps/cedar.yml", project.root / "records/pumps/cypress.yml"
    )
    served.until("records/pumps/cypress/", lambda text: "Cedar" in text)
    assert served.get("records/pumps/cedar/") == "404"


def test_output_does_not_set_off_a_reload(project, served):
    version = json.loads(served.get("__sourcebook/status"))["version"]
    project.build().write({"content/a.md": "# A\n\nOnce.\n"})
    served.until("a/", lambda text: "Once." in text)
    assert int(json.loads(served.get("__sourcebook/status"))["version"]) == int(version) + 1


def test_the_server_gives_only_the_site_and_only_to_loopback_names(served):
    assert served.get("%2e%2e/%2e%2e/%2e%2e/%2e%2e/etc/hostname") == "404"
    assert served.get("a/", Host="example.org") == "403"
