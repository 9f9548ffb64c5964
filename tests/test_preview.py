"""`sourcebook serve`: after any edit it shows what a clean build would."""

import json
import random
import shutil
import time
import urllib.error
import urllib.request

import pytest
import urllib3

from git_support import replace_in
from sourcebook.base.files import Folder
from sourcebook.link.addresses import ASSETS
from sourcebook.site.output import MANIFEST
from sourcebook.site.preview import Preview
from support import sweep, tree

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
    for kind in sweep(kinds, 7):
        path, text = edits(rng)[kind]
        if text is None:
            (project.root / path).unlink(missing_ok=True)
        else:
            project.write({path: text})
        preview.refresh(edited=[project.root / path])
        found = sorted((one.span.path, one.span.line, one.code) for one in preview.log)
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


def test_the_server_follows_a_save_through_a_temporary_file(project, served):
    for stages in (7, 8):
        project.write({"records/pumps/cedar.yml.new": f"name: Cedar\nstages: 123{stages}\n"})
        (project.root / "records/pumps/cedar.yml.new").replace(
            project.root / "records/pumps/cedar.yml"
        )
        served.until("records/pumps/cedar/", lambda text, n=stages: f"23{n}<" in text)


def test_output_does_not_set_off_a_reload(project, served):
    version = json.loads(served.get("__sourcebook/status"))["version"]
    project.build().write({"content/a.md": "# A\n\nOnce.\n"})
    served.until("a/", lambda text: "Once." in text)
    assert int(json.loads(served.get("__sourcebook/status"))["version"]) == int(version) + 1


def test_the_server_gives_only_the_site_and_only_to_loopback_names(served):
    assert served.get("%2e%2e/%2e%2e/%2e%2e/%2e%2e/etc/hostname") == "404"
    assert served.get("a/", Host="example.org") == "403"


HOOK = """\
import wording
def on_post_page(output, **_):
    return output + "hook 1 " + wording.TEXT
"""


def test_the_server_follows_inputs_outside_the_usual_folders(project):
    project.say("{{ elm.stages }} stages").write(
        {
            "mkdocs.yml": "INHERIT: shared/one.yml\nhooks: [code/hook.py]\n",
            "shared/one.yml": "INHERIT: two.yml\n",
            "shared/two.yml": "site_name: Name 1\n",
            "code/hook.py": HOOK,
            "code/wording.py": "TEXT = 'helper 1'\n",
            "store/elm.yml": "stages: 1\n",
            "site_config/collections/kits.yml": "schema: rules/kit.json\n",
            "records/kits.yml": "k: {name: K}\n",
            "rules/kit.json": '{"$ref": "../common/any.json"}',
            "common/any.json": "{}",
        }
    )
    (project.root / "records/pumps/elm.yml").symlink_to("../../store/elm.yml")
    with project.serving() as address:
        served, status = Served(address), "__sourcebook/status"
        for path, shown in (
            ("code/hook.py", "hook 2"),
            ("code/wording.py", "helper 2"),
            ("shared/two.yml", "Name 2"),
            ("store/elm.yml", ">2<"),
        ):
            assert shown not in served.get("a/")
            replace_in(project.root / path, "1", "2")
            served.until("a/", lambda text, shown=shown: shown in text)
        project.write({"common/any.json": '{"required": ["colour"]}'})
        served.until(status, lambda text: "colour" in text)
        project.write({"common/any.json": "{}", "shared/one.yml": "INHERIT: new.yml\n"})
        served.until(status, lambda text: "new.yml" in text)
        project.write({"shared/new.yml": "site_name: Name 3\n"})
        served.until("a/", lambda text: "Name 3" in text)


@pytest.mark.parametrize("text", ["{% if %}", "{{ record.nmae }}"])
def test_a_broken_template_is_an_error_over_the_last_sound_page(project, tmp_path, text):
    preview = Preview(Folder(project.root), tmp_path)
    preview.refresh()
    project.write({"templates/banner.html": text})
    for _ in range(2):
        preview.refresh()
        assert [str(one.span) for one in preview.log] == ["templates/banner.html:1"]
    assert b"is a draft" in preview.file("records/pumps/alder/index.html")


def test_a_template_that_fails_on_a_changed_record(project):
    project.write({"templates/banner.html": "{{ nothing if record.id == 'cedar' else '' }}"})
    with project.serving() as address:
        served = Served(address)
        project.write({"records/pumps/cedar.yml": "name: Cedar\nstatus: draft\n"})
        served.until("records/pumps/cedar/", lambda text: text == "500")
        assert "templates/banner.html:1" in served.get("__sourcebook/status")


def test_a_report_named_like_the_path_of_the_site(project):
    project.write(REPORT | {"mkdocs.yml": "site_url: https://example.org/r/\n"})
    with project.serving() as address:
        served = Served(address)
        assert "<title>R - " in served.get("r/")
        # The 404 page finds its files through that path.
        assert "--sb-ink" in served.get(f"r/{ASSETS}/sourcebook.css")


def test_types_do_not_come_from_the_system(project):
    wrong = "import mimetypes\nfor end in ('.js', '.css'): mimetypes.add_type('text/plain', end)\n"
    project.write({"mkdocs.yml": "hooks: [registry.py]\n", "registry.py": wrong})
    with project.serving() as address:
        for name, kind in (("main.js", "text/javascript"), ("sourcebook.css", "text/css")):
            answer = urllib3.request("GET", f"{address}{ASSETS}/{name}")
            assert answer.headers["Content-Type"] == kind
