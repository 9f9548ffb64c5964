"""Runs the examples of the CommonMark specification. The argument is the path of its text.

Each example is read, linked and rendered as a chapter is. An example may differ only if it is
listed here, under a cause that docs/chapters.md gives.
"""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.base.front_matter import split_front_matter
from sourcebook.base.spans import InputText
from sourcebook.link.addresses import Urls
from sourcebook.link.linker import Linker
from sourcebook.prose.parsing import parse_blocks
from sourcebook.render.html.blocks import HtmlWriter
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.templating import Templates
from sourcebook.workspace import Workspace

DIFFERENCES = {
    "[[…]] is a link to a record": [550, 561, 592],
    "a bare address is a link": [610, 613, 614],
}
EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", re.M | re.S)


def empty_site(folder: Folder) -> PageContext:
    edition, log = Workspace(folder).edition(), Log()
    return PageContext(edition, log, Urls(), "", folder.root, Templates(folder, log), False)


def rendered(markdown: str, context: PageContext) -> tuple[str, Log]:
    """Render one example. Composing is skipped, since it would report links to missing pages."""
    log = Log()
    body = split_front_matter(InputText("a.md", markdown), log).body
    blocks = Linker(context.catalog, log).prose(parse_blocks(body.inside(body.text), log, ()))
    return HtmlWriter("a.md", context).blocks(blocks), log


def normal(html: str) -> str:
    """Normalise HTML for comparison: drop highlighting, and line ends beside block tags."""
    html = re.sub(
        r'<pre class="highlight">(.*?)</pre>',
        lambda code: "<pre>" + re.sub("</?span[^>]*>", "", code[1]) + "</pre>",
        html,
        flags=re.S,
    )
    return re.sub(
        r"\n*(</?(?:p|li|ul|ol|pre|blockquote|h\d|hr|div)\b[^>]*>)\n*", r"\1", html
    ).strip("\n")


def main() -> int:
    examples = EXAMPLE.findall(Path(sys.argv[1]).read_text("utf-8").replace("→", "\t"))
    allowed = {number for numbers in DIFFERENCES.values() for number in numbers}
    wrong = 0
    with TemporaryDirectory() as empty:
        context = empty_site(Folder(Path(empty)))
    for number, (markdown, expected) in enumerate(examples, 1):
        html, log = rendered(markdown, context)
        agrees = normal(html) == normal(expected) and not log.fails()
        if agrees == (number in allowed):
            wrong += 1
            print(f"example {number}: {markdown!r}\n  wanted {expected!r}\n  got    {html!r}")
    print(f"CommonMark: {len(examples)} examples, {len(allowed)} known to differ, {wrong} wrong")
    return int(wrong > 0 or not examples)


if __name__ == "__main__":
    sys.exit(main())
