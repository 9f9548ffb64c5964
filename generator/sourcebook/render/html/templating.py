"""The built-in Jinja templates, each of which a file in `templates/` can replace."""

import traceback
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from sourcebook.base.diagnostics import Log, Problem, closest
from sourcebook.base.files import Folder
from sourcebook.base.spans import Span
from sourcebook.base.vocabulary import status_word
from sourcebook.render.html.phrases import say_html

TEMPLATES_FOLDER = "templates"
BUILT_IN = Path(__file__).parent / "templates"


class _Environment(jinja2.Environment):
    """Gives templates their globals as a dict. Jinja's ChainMap is slow to copy for each page."""

    def make_globals(self, d: MutableMapping[str, Any] | None) -> dict[str, Any]:
        return {**self.globals, **(d or {})}


class Templates:
    """Renders Jinja templates, preferring the project's own to the built-in ones."""

    def __init__(self, folder: Folder, log: Log) -> None:
        texts = {path.name: path.read_text("utf-8") for path in BUILT_IN.glob("*.html")}
        self.own: dict[str, str] = {}
        for file in folder.walk(TEMPLATES_FOLDER, log):
            name = file.path.removeprefix(TEMPLATES_FOLDER + "/")
            meant = None if name in texts else closest(name, texts)
            # Warn only about near misses. Other files may be partials that a template includes.
            if meant and meant[:3] == name[:3] and len(name) - len(meant) < 2:
                hint = f'did you mean "{meant}"?'
                log.warning("template", Span(file.path), "this replaces no template", hint)
            if file.suffix == ".html":
                with log.catching(Span(file.path)):
                    self.own[name] = file.text()
                    _check_syntax(self.own[name], file.path)
        sources = texts | {f"sourcebook/{name}": text for name, text in texts.items()} | self.own
        self._environment = _Environment(
            loader=jinja2.FunctionLoader(
                lambda name: (sources[name], name, None) if name in sources else None
            ),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._environment.globals |= {"say": say_html, "status_word": status_word}

    def render(self, name: str, **context: Any) -> Markup:
        """Render a template. An error in the project's own becomes a Problem with its line."""
        try:
            return Markup(self._environment.get_template(name).render(context))
        except Exception as error:
            frames = [
                one for one in traceback.extract_tb(error.__traceback__) if one.filename in self.own
            ]
            if not frames:
                raise
            span = Span(f"{TEMPLATES_FOLDER}/{frames[-1].filename}", frames[-1].lineno or 1)
            hint = f"{name} is given: {', '.join(context)}"
            cause = (
                f"there is no template {error}"
                if isinstance(error, jinja2.TemplateNotFound)
                else str(error)
            )
            raise Problem("template", f"the template fails: {cause}", hint, span) from None


def _check_syntax(text: str, path: str) -> None:
    """Check every template up front, since rendering would miss one that no page uses yet."""
    try:
        # The folder may also hold overrides of the theme, which may use `{% trans %}`.
        jinja2.Environment(extensions=["jinja2.ext.i18n"]).parse(text)
    except jinja2.TemplateSyntaxError as error:
        message, span = f"the template fails: {error.message}", Span(path, error.lineno)
        raise Problem("template", message, "check the Jinja syntax here", span) from None
    except RecursionError:
        raise Problem("limit", "the template is nested too deeply", "simplify it") from None
