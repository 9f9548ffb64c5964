"""Holds chapters against the examples of the CommonMark specification, whose text is the argument.

Each example is read, linked and rendered as a chapter is. An example may differ only if it is
listed here, under a cause that docs/chapters.md gives.
"""

import re
import sys
from pathlib import Path

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.base.front_matter import split_front_matter
from sourcebook.base.settings import Settings
from sourcebook.link.addresses import Urls
from sourcebook.link.book import Book
from sourcebook.link.labels import Labeller, Labels
from sourcebook.link.resolver import Resolver
from sourcebook.project import Edition
from sourcebook.prose import nodes as n
from sourcebook.prose.parsing import parse_blocks
from sourcebook.records.catalog import Catalog
from sourcebook.render.html.blocks import Writer
from sourcebook.render.html.data import Describer

DIFFERENCES = {
    "[[…]] is a link to a record": [550, 561, 592],
    "a bare address is a link": [610, 613, 614],
}
EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", re.M | re.S)
# The examples link to pages that do not exist, so each link is made to count as a far one.
FAR = "far:"


def rendered(markdown: str) -> tuple[str, Log]:
    log, catalog = Log(), Catalog([], Settings())
    file = split_front_matter("a.md", markdown, log)
    prose = parse_blocks(file.body, file.front.origin, log, allows_html=True, first_line=1)
    nodes = Resolver(catalog, log).prose(prose)
    for node in n.walk(nodes):
        if isinstance(node, n.Link):
            node.url = FAR + node.url
    book = Book(catalog, {}, [], {}, Labeller(catalog, log))
    describer = Describer(Edition(Folder(Path()), book, {}, log), Urls())
    return Writer("a.md", describer, Labels()).blocks(nodes).replace(f'="{FAR}', '="'), log


def normal(html: str) -> str:
    """Without highlighting, and without the line ends that stand beside block tags."""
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
    for number, (markdown, expected) in enumerate(examples, 1):
        html, log = rendered(markdown)
        agrees = normal(html) == normal(expected) and not log.fails()
        if agrees == (number in allowed):
            wrong += 1
            print(f"example {number}: {markdown!r}\n  wanted {expected!r}\n  got    {html!r}")
    print(f"CommonMark: {len(examples)} examples, {len(allowed)} known to differ, {wrong} wrong")
    return int(wrong > 0 or not examples)


if __name__ == "__main__":
    sys.exit(main())
