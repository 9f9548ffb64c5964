"""The files and folders, besides those that MkDocs knows, from which a project is read."""

from pathlib import Path

from sourcebook.base.files import Folder
from sourcebook.base.settings import SETTINGS_FOLDER
from sourcebook.records.catalog import Catalog
from sourcebook.records.discovery import RECORDS_FOLDER, fixed_part
from sourcebook.render.html.templating import TEMPLATES_FOLDER


def input_paths(folder: Folder, catalog: Catalog) -> list[Path]:
    paths = [RECORDS_FOLDER, SETTINGS_FOLDER, TEMPLATES_FOLDER, "snapshots"]
    for settings in catalog.settings.collections.values():
        paths += [fixed_part(one) for one in (settings.path, settings.schema) if one]
    return [(folder.root / path).resolve() for path in paths]
