"""`mkdocs.yml`: loading it, with defaults for whatever it leaves out."""

import io
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import get_yaml_loader, yaml_load
from pathspec import GitIgnoreSpec

from sourcebook.base.diagnostics import Log, Problem, did_you_mean
from sourcebook.base.files import File, Folder
from sourcebook.base.spans import InputText, Origin, Span
from sourcebook.base.yaml_text import parse_yaml
from sourcebook.link.addresses import Urls
from sourcebook.link.content import ContentLayout
from sourcebook.site.hooks import without_bytecode
from sourcebook.site.messages import mkdocs_messages
from sourcebook.site.site import SiteOptions

PLUGIN_NAME = "sourcebook"
CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")
# MkDocs needs a folder of pages. This one holds only a hidden file, so it yields none.
_NO_CONTENT = Path(__file__).parent / "no_content"


def config_name(folder: Folder) -> str:
    return next(filter(folder.exists, CONFIG_NAMES), CONFIG_NAMES[0])


def load_config(folder: Folder, log: Log) -> MkDocsConfig | None:
    """The project's MkDocs settings with our plugin among them, or None after logging why not."""
    span = Span(config_name(folder))
    config = MkDocsConfig(config_file_path=str(folder.root / span.path))
    with log.catching(span), mkdocs_messages(span, log), without_bytecode():
        config.load_dict(_with_defaults(written_settings(config), folder))
        errors, warnings = config.validate()
        known = MkDocsConfig.__dict__.keys() & config.keys()
        for report, found in ((log.error, errors), (log.warning, warnings)):
            for key, cause in found:
                hint = "correct it" if key in known else did_you_mean(key, known, "remove it")
                report("mkdocs", config_origin(folder).child(key).span, f"{key}: {cause}", hint)
        return None if errors else config
    return None


def config_files(config: MkDocsConfig) -> list[Path]:
    """The file of the settings, and each that it names through `INHERIT`."""
    files: list[Path] = []
    path = Path(config.config_file_path)
    while path not in files:
        files.append(path)
        with suppress(OSError, yaml.YAMLError, KeyError, TypeError):  # The chain ends here.
            parent = yaml.load(path.read_bytes(), get_yaml_loader(config=config))["INHERIT"]
            path = Path(os.path.normpath(path.parent / parent))
    return files


def config_origin(folder: Folder) -> Origin:
    """For the lines of settings. MkDocs has its own tags, so no complaint of ours counts."""
    name = config_name(folder)
    try:
        return parse_yaml(File(name, str(folder.root / name)).input_text(), Log()).origin
    except Problem:
        return Origin(InputText(name, ""))


def layout_of(config: MkDocsConfig) -> ContentLayout:
    pages = os.path.relpath(config.docs_dir, os.path.dirname(config.config_file_path))
    # MkDocs itself leaves out a folder named templates.
    excluded = [GitIgnoreSpec.from_lines(["/templates/"]), config.exclude_docs, config.draft_docs]
    options = config.plugins[PLUGIN_NAME].config
    passed = GitIgnoreSpec.from_lines(options["passthrough"])
    ours = GitIgnoreSpec.from_lines(["*"] if options["only"] is None else options["only"])
    posts = tuple(
        Path(one.config["post_dir"].format(blog=one.config["blog_dir"])).as_posix() + "/"
        for one in config.plugins.values()
        if "post_dir" in getattr(one, "config", ())
        and "blog_dir" in one.config
        and one.config["enabled"]
    )
    return ContentLayout(
        "content" if Path(config.docs_dir) == _NO_CONTENT else Path(pages).as_posix(),
        lambda path: any(spec and spec.match_file(path) for spec in excluded),
        lambda path: passed.match_file(path) or not ours.match_file(path),
        lambda path: path.startswith(posts),
    )


def options_of(config: MkDocsConfig) -> SiteOptions:
    urls = Urls(config.use_directory_urls)
    return SiteOptions(config.site_name, config.site_url or "", urls, "mermaid2" in config.plugins)


def written_settings(config: MkDocsConfig) -> dict[str, Any]:
    """The settings that the project makes itself, without any default."""
    path = Path(config.config_file_path)
    if not path.is_file():
        return {}
    stream = io.StringIO(File(path.name, str(path)).text())
    stream.name = str(path)  # For INHERIT.
    try:
        given = yaml_load(stream, get_yaml_loader(config=config))
    except MkDocsException as error:
        mark = getattr(error.__context__, "problem_mark", None)
        span, message = (
            Span(path.name, mark.line + 1 if mark else 1),
            " ".join(str(error).split()),
        )
        raise Problem("syntax", message, "check the YAML here", span) from None
    if not isinstance(given, dict):
        raise Problem("syntax", "the settings must be a mapping", "write `site_name: …`")
    return given


def _with_defaults(given: dict[str, Any], folder: Folder) -> dict[str, Any]:
    # Not the folder's name: the same input must give the same bytes wherever it lies.
    given = {"site_name": "Sourcebook", "theme": "material"} | given
    is_mkdocs_site = folder.exists(config_name(folder)) and folder.is_folder("docs")
    given.setdefault(
        "docs_dir", "docs" if is_mkdocs_site and not folder.is_folder("content") else "content"
    )
    if given["docs_dir"] == "content" and not folder.exists("content"):
        given["docs_dir"] = str(_NO_CONTENT)
    return given | {"plugins": _with_ours(given.get("plugins") or [])}


def _with_ours(plugins: Any) -> Any:
    """MkDocs takes a mapping, or a list of names and mappings, and reports anything else."""
    if isinstance(plugins, dict):
        return plugins | {PLUGIN_NAME: plugins.get(PLUGIN_NAME) or {}}
    if not isinstance(plugins, list):
        return plugins
    names = [name for one in plugins for name in (one if isinstance(one, dict) else [one])]
    return plugins if PLUGIN_NAME in names else [*plugins, PLUGIN_NAME]
