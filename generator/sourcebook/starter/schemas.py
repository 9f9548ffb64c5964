"""JSON Schemas for editors, from the shapes that check the settings files."""

import json
from typing import Any

from sourcebook.base.settings import COLLECTION_SHAPE, FIELD_SHAPE, SITE_SHAPE


def schema_files() -> dict[str, bytes]:
    definitions = {"definitions": {FIELD_SHAPE.name: FIELD_SHAPE.shape.schema()}}
    return {
        ".vscode/sourcebook.schema.json": _file("Sourcebook settings", SITE_SHAPE.schema()),
        ".vscode/collection.schema.json": _file(
            "Sourcebook collection", COLLECTION_SHAPE.schema() | definitions
        ),
    }


def _file(title: str, schema: dict[str, Any]) -> bytes:
    head = {"$schema": "http://json-schema.org/draft-07/schema#", "title": title}
    return json.dumps(head | schema, indent=2).encode() + b"\n"
