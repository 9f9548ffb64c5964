"""The files and folders from which a site is made."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from sourcebook.base.files import Folder
from sourcebook.base.settings import SETTINGS_FOLDER
from sourcebook.evidence.snapshots import SNAPSHOT_FOLDER
from sourcebook.records.catalog import Catalog
from sourcebook.records.discovery import RECORDS_FOLDER, fixed_part
from sourcebook.render.html.templating import TEMPLATES_FOLDER
from sourcebook.site.config import CONFIG_NAMES


def input_paths(folder: Folder, catalog: Catalog) -> list[Path]:
    """Those that only Sourcebook knows of."""
    paths = [RECORDS_FOLDER, SETTINGS_FOLDER, TEMPLATES_FOLDER, SNAPSHOT_FOLDER]
    for settings in catalog.settings.collections.values():
        paths += [fixed_part(one) for one in (settings.path, settings.schema) if one]
    paths += (source.text("snapshot") for source in catalog.all_sources())
    return [(folder.root / path).resolve() for path in paths if path and "\0" not in path]


def theme_paths(folder: Folder, config: MkDocsConfig | None) -> list[Path]:
    """Those that decide how MkDocs runs."""
    paths = list(CONFIG_NAMES)
    if config:
        hooks = (hook.__file__ for hook in dict(config["hooks"]).values())
        paths += filter(None, [config.theme.custom_dir, *config.watch, *hooks])
    return [folder.root / path for path in paths]
