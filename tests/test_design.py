"""Rules of the code that neither the linter nor the type checker holds."""

import ast
import re
from collections import Counter

from support import REPOSITORY

PACKAGE = REPOSITORY / "generator/sourcebook"
CLASSES = [
    node
    for path in PACKAGE.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
    if isinstance(node, ast.ClassDef)
]


def test_no_two_classes_share_a_name():
    counts = Counter(one.name.lstrip("_") for one in CLASSES)
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_public_class_has_a_docstring():
    assert [one.name for one in CLASSES if one.name[0] != "_" and not ast.get_docstring(one)] == []


def test_each_file_that_the_architecture_names_exists():
    text = (REPOSITORY / "docs/architecture.md").read_text("utf-8")
    named = re.findall(r"`([\w/]+/\w+\.(?:py|typ|txt|js))`", text)
    assert len(named) > 10
    assert [
        one for one in named if not ((PACKAGE / one).exists() or (REPOSITORY / one).exists())
    ] == []
