"""`mkdocs.yml`: loading it, with defaults for whatever it leaves out."""

import io
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.theme import Theme
from mkdocs.utils.yaml import get_yaml_loader, yaml_load
from pathspec import GitIgnoreSpec

from sourcebook.base.diagnostics import Log, Place, Problem, did_you_mean
from sourcebook.base.files import File, Folder
from sourcebook.base.located import Locator, Origin
from sourcebook.base.yaml_text import parse_yaml
from sourcebook.link.addresses import ASSETS, Urls
from sourcebook.link.content import Layout
from sourcebook.site.publication import SiteOptions

PLUGIN_NAME = "sourcebook"
# MkDocs needs a folder of pages. This one holds only a hidden file, so it yields none.
_NO_CONTENT = Path(__file__).parent / "no_content"
_THEME_DEFAULTS: dict[str, Any] = {
    "font": False,  # Or Material asks another host for its fonts.
    "features": ["navigation.footer", "navigation.indexes", "navigation.top"],
    "palette": [
        {
            "media": f"(prefers-color-scheme: {media})",
            "scheme": scheme,
            "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
        }
        for media, scheme, icon, other in (
            ("light", "default", "weather-night", "dark"),
            ("dark", "slate", "weather-sunny", "light"),
        )
    ],
}


def config_name(folder: Folder) -> str:
    return (
        "mkdocs.yaml"
        if folder.exists("mkdocs.yaml") and not folder.exists("mkdocs.yml")
        else "mkdocs.yml"
    )


def load_config(folder: Folder, log: Log, **overrides: Any) -> MkDocsConfig | None:
    """The project's MkDocs settings with our plugin among them, or None after logging why not."""
    name = config_name(folder)
    config = MkDocsConfig(config_file_path=str(folder.root / name))
    with log.catching(Place(name)), mkdocs_messages(folder, log):
        given = _with_defaults(_read(config), folder)
        config.load_dict(given | overrides)
        errors, warnings = config.validate()
        origin = config_origin(folder) if errors or warnings else None
        for report, found in ((log.error, errors), (log.warning, warnings)):
            for key, cause in found:
                hint = (
                    "correct this setting"
                    if key in MkDocsConfig.__dict__
                    else did_you_mean(key, config.keys() - {key}, "remove it")
                )
                report(
                    "mkdocs",
                    origin.child(key).place if origin else Place(name),
                    f"{key}: {cause}",
                    hint,
                )
        return None if errors else config
    return None


def config_origin(folder: Folder) -> Origin:
    """For the lines of settings. MkDocs has its own tags, so no complaint of ours counts."""
    name = config_name(folder)
    try:
        return parse_yaml(name, File(name, str(folder.root / name)).text(), Log()).origin
    except Problem:
        return Origin(Locator(name, "", dict))


def layout_of(config: MkDocsConfig, folder: Folder) -> Layout:
    content = Path(config.docs_dir)
    path = (
        "content"
        if content == _NO_CONTENT
        else Path(os.path.relpath(content.resolve(), folder.root)).as_posix()
    )
    excluded = [GitIgnoreSpec.from_lines(["/templates/"]), config.exclude_docs, config.draft_docs]
    passed = GitIgnoreSpec.from_lines(config.plugins[PLUGIN_NAME].config["passthrough"])
    return Layout(
        path, lambda one: any(spec and spec.match_file(one) for spec in excluded), passed.match_file
    )


def options_of(config: MkDocsConfig) -> SiteOptions:
    urls = Urls(config.use_directory_urls)
    return SiteOptions(config.site_name, config.site_url or "", urls, "mermaid2" in config.plugins)


def complete(config: MkDocsConfig) -> None:
    """Add our styles and script, and each theme setting that the project does not make itself."""
    given = _read(config).get("theme")
    if given is None:
        config.theme = Theme("material")
    if config.theme.name == "material":
        for key, value in _THEME_DEFAULTS.items():
            if not (isinstance(given, dict) and key in given):
                config.theme[key] = value
    script = ExtraScriptValue(f"{ASSETS}/main.js")
    script.type = "module"
    if script.path not in map(str, config.extra_javascript):
        config.extra_css.insert(0, f"{ASSETS}/sourcebook.css")
        config.extra_javascript.append(script)


@contextmanager
def mkdocs_messages(folder: Folder, log: Log) -> Iterator[None]:
    """Turn what MkDocs, its theme and other plugins log or raise into diagnostics."""
    place = Place(config_name(folder))
    hint = "this comes from MkDocs, its theme or another plugin; `mkdocs build -v` says more"

    errors: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            report = log.error if record.levelno >= logging.ERROR else log.warning
            report("mkdocs", place, record.getMessage(), hint)
            errors.extend([record.getMessage()] if record.levelno >= logging.ERROR else [])

    logger, collector = logging.getLogger("mkdocs"), Collector(logging.WARNING)
    propagates, logger.propagate = logger.propagate, False
    logger.addHandler(collector)
    try:
        yield
    except Problem:
        raise
    except Exception as error:
        cause = error.__cause__ or error.__context__
        if isinstance(cause, Problem):
            raise cause from None
        # What MkDocs logs before it raises names the page, and counts as the same problem.
        message = errors[-1] if errors else f"{type(error).__name__}: {error}"
        raise Problem("mkdocs", message, hint, place) from None
    finally:
        logger.removeHandler(collector)
        logger.propagate = propagates


def _read(config: MkDocsConfig) -> dict[str, Any]:
    path = Path(config.config_file_path)
    if not path.is_file():
        return {}
    stream = io.StringIO(File(path.name, str(path)).text())
    stream.name = str(path)  # For INHERIT.
    try:
        given = yaml_load(stream, get_yaml_loader(config=config))
    except MkDocsException as error:
        mark = (
            error.__context__.problem_mark
            if isinstance(error.__context__, yaml.MarkedYAMLError)
            else None
        )
        place = Place(path.name, mark.line + 1 if mark else 1)
        raise Problem(
            "syntax", " ".join(str(error).split()), "check the YAML here", place
        ) from None
    if not isinstance(given, dict):
        raise Problem("syntax", "the settings must be a mapping", "write `site_name: …`")
    return given


def _with_defaults(given: dict[str, Any], folder: Folder) -> dict[str, Any]:
    # Not the folder's name: the same input must give the same bytes wherever it lies.
    given = {"site_name": "Sourcebook", "theme": "material"} | given
    if "docs_dir" not in given and (
        folder.is_folder("content")
        or not folder.exists(config_name(folder))
        or not folder.is_folder("docs")
    ):
        given["docs_dir"] = "content"
    if given.get("docs_dir") == "content" and not folder.exists("content"):
        given["docs_dir"] = str(_NO_CONTENT)
    plugins = given.get("plugins") or []
    if isinstance(plugins, dict):
        plugins = [{name: options} for name, options in plugins.items()]
    if isinstance(plugins, list) and not any(
        one == PLUGIN_NAME or (isinstance(one, dict) and PLUGIN_NAME in one) for one in plugins
    ):
        plugins = [*plugins, PLUGIN_NAME]
    return given | {"plugins": plugins}
