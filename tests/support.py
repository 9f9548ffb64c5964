"""Drives Sourcebook as a user does: files in, a command, output and pages back."""

import json
import os
import random
import re
import subprocess
import sys
import zlib
from contextlib import contextmanager
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from sourcebook.cli.main import main

REPOSITORY = Path(__file__).parent.parent
SOURCEBOOK = Path(sys.executable).with_name("sourcebook")
SOURCEBOOK_SHARING = (sys.executable, REPOSITORY / "tests/shared_work.py")  # It builds sooner.
_IN_FULL = bool(os.environ.get("SOURCEBOOK_FULL_SWEEPS"))
# For a slow test that repeats others in another browser, or at a larger size.
only_in_full = pytest.mark.skipif(not _IN_FULL, reason="SOURCEBOOK_FULL_SWEEPS is not set")
PARTS = {
    "site_config/sourcebook.yml": """\
references:
  - {prefix: D, title: Data sheets, kinds: [datasheet]}
  - {prefix: N, title: News}
""",
    "site_config/collections/pumps.yml": """\
fields:
  per_stage: {label: Power per stage, formula: power / stages, unit: W}
""",
    "records/sources.yml": """\
alder-sheet: {name: Alder data sheet, kind: datasheet, url: "https://example.org/alder"}
birch-sheet: {name: Birch data sheet, kind: datasheet, url: "https://example.org/birch"}
review: {name: Trade review, kind: article, accessed: 2026-03-01}
""",
    "records/pumps/alder.yml": """\
name: Alder
status: draft
source: alder-sheet
launched: 2019
stages: 2
power: 900 W
size: {mass: 12 kg, tank: n/a}
""",
    "records/pumps/birch.yml": """\
name: Birch
status: verified
confidence: 0.9
source: birch-sheet
launched: 2024-05
stages: 4
power:
  value: 1.5 kW
  basis: At full load.
  conflicts:
    - {value: 1.4 kW, source: review, note: Measured on a bench.}
size: {mass: 18 kg, tank: 2500 g}
noise: {value: n/d, searched: [birch-sheet], note: The sheet gives none.}
notes: The successor of [[alder]].
""",
    "records/pumps/cedar.yml": "name: Cedar\n",
}
_BLOCKS = {
    "p",
    "li",
    "div",
    "br",
    "dt",
    "dd",
    "pre",
    "h1",
    "h2",
    "h3",
    "h4",
    "summary",
    "figcaption",
}


class Html(HTMLParser):
    """The visible text of some HTML, with table rows as `| a | b |`, and its tags."""

    def __init__(self, html):
        super().__init__()
        self.tags, self._parts, self._hidden = [], [], False
        self.feed(html)
        self.text = " ".join("".join(self._parts).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._hidden = tag in ("script", "style")
        self._parts.append(" | " if tag in ("td", "th") else " " if tag in _BLOCKS else "")

    def handle_endtag(self, tag):
        self._hidden = False
        self._parts.append(" | " if tag == "tr" else " " if tag in _BLOCKS else "")

    def handle_data(self, data):
        if not self._hidden:
            self._parts.append(data)

    def values(self, *names):
        return [attrs[name] for _, attrs in self.tags for name in names if attrs.get(name)]


@dataclass
class Outcome:
    status: int
    out: str
    err: str


class Project:
    def __init__(self, root):
        self.root = root
        self.site = root / "site"
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def say(self, markdown):
        """Write `content/a.md` with `markdown` starting on line 5."""
        return self.write({"content/a.md": f"# Page\n\n## One\n\n{markdown}\n"})

    def run(self, *words, status=0):
        """Run a command and check its exit status, unless that is None."""
        words = ["-C", str(self.root), *map(str, words)]
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return Outcome(result.exit_code, result.stdout, result.stderr)

    def eval(self, expression):
        return self.run("eval", expression).out.partition("\n")[0]

    def diagnostics(self):
        return json.loads(self.run("check", "--format", "json", status=None).out)

    def problems(self):
        """Each diagnostic as `path:line code`."""
        return [f"{d['path']}:{d['line']} {d['code']}" for d in self.diagnostics()]

    def markdown(self, path="content/a.md"):
        return self.run("export", path, "--to", "markdown").out

    def export(self, path="content/a.md"):
        """The Markdown export as a reader on GitHub sees it."""
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        return Html(parser.render(self.markdown(path))).text

    def build(self, *flags):
        self.run("build", *flags)
        return self

    def build_with_mkdocs(self, settings="mkdocs.yml", **overrides):
        """What `mkdocs build --strict` does, without the cost of starting it."""
        from mkdocs.commands.build import build
        from mkdocs.config import load_config

        config = load_config(str(self.root / settings), strict=True, **overrides)
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build(config)
        finally:
            config.plugins.on_shutdown()
        return self

    @contextmanager
    def serving(self, program=SOURCEBOOK_SHARING):
        """Runs `sourcebook serve` on a free port, and gives its address."""
        command = [*program, "serve", "--port", "0"]
        with subprocess.Popen(command, cwd=self.root, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield re.search(r"http://\S+", server.stderr.readline())[0]
            finally:
                server.terminate()

    def html(self, address):
        """The `<article>` of a built page."""
        page = (self.site / address / "index.html").read_text("utf-8")
        return re.search(r"<article.*</article>", page, re.S)[0]

    def page(self, address):
        return Html(self.html(address)).text


def sweep(items, count):
    """The items of an exhaustive sweep: all for `.ci/run`, or else a seeded sample, in order."""
    items = list(items)
    if _IN_FULL or len(items) <= count:
        return items
    return [items[at] for at in sorted(random.Random(1).sample(range(len(items)), count))]


def rounds(count):
    """The length of a long run of seeded random cases: `count` for `.ci/run`, or else a quarter."""
    return count if _IN_FULL else count // 4


def tree(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def assert_sound(site):
    """Every link is relative and lands, no id repeats, and nothing loads from another host."""
    pages = {
        str(one): LexborHTMLParser(one.read_text("utf-8")) for one in site.resolve().rglob("*.html")
    }
    ids = {path: _attributes(page, "id") for path, page in pages.items()}
    assert pages
    for path, page in pages.items():
        assert len(set(ids[path])) == len(ids[path]), path
        loaded = _attributes(page, "src")
        assert not [url for url in loaded if urlsplit(url).netloc], path
        folder, name = os.path.split(path)
        for url in map(
            urlsplit, [] if name == "404.html" else {*loaded, *_attributes(page, "href")}
        ):
            assert url.scheme in ("", "http", "https", "mailto"), (path, url)
            if url.scheme:
                continue
            assert not url.path.startswith("/"), (path, url)
            target = os.path.normpath(os.path.join(folder, unquote(url.path) or name))
            target = os.path.join(target, "index.html") if os.path.isdir(target) else target
            assert os.path.exists(target), (path, url)
            if url.fragment and target in ids:
                assert unquote(url.fragment) in ids[target], (path, url)


def _attributes(page, name):
    return [value for one in page.css(f"[{name}]") if (value := one.attributes[name])]


def search_index(project):
    """The text of a built site's search index."""
    files = (project.site / "assets/sourcebook/search").glob("*.bin")
    return b"".join(zlib.decompress(file.read_bytes()) for file in files)
