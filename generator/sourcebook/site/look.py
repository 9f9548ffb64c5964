"""Our style sheet and theme defaults, which apply to our pages and to no others."""

import re
from copy import deepcopy
from typing import Any

from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from sourcebook.link.addresses import ASSETS
from sourcebook.site.config import written_settings

_STYLES = f"{ASSETS}/sourcebook.css"
_STYLES_LINK = re.compile(rf"<link\b[^>]*{re.escape(_STYLES)}[^>]*>")
_THEME_DEFAULTS: dict[str, Any] = {
    "font": False,  # Or Material asks another host for its fonts.
    "features": ["navigation.footer", "navigation.indexes"],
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


class Look:
    """Adds our styles, script and theme defaults to `config`, and hides them from others' pages."""

    def __init__(self, config: MkDocsConfig, default_theme: str) -> None:
        self._config, self._is_ours = config, True
        given = written_settings(config).get("theme")
        if given is None:
            config.theme = Theme(default_theme)
        chosen = given if isinstance(given, dict) else {}
        unset = [key for key in _THEME_DEFAULTS if key not in chosen]
        # What the theme would have used in place of each of our defaults.
        self._replaced = {
            key: config.theme.get(key) for key in unset if config.theme.name == "material"
        }
        self._withheld: list[str] = []
        config.theme.update({key: deepcopy(_THEME_DEFAULTS[key]) for key in self._replaced})
        # Every page gets the script, because instant navigation runs only the first page's scripts.
        script = ExtraScriptValue(f"{ASSETS}/main.js")
        script.type = "module"
        if script.path not in map(str, config.extra_javascript):
            config.extra_css.insert(0, _STYLES)
            config.extra_javascript.append(script)

    def begin_page(self, is_ours: bool) -> None:
        """Call this before the theme renders a page, and `end_page` on what it has rendered."""
        theme, self._is_ours = self._config.theme, is_ours
        self._restore_defaults()
        if not is_ours:
            # A value that a hook or another plugin has changed is no longer our default.
            self._withheld = [key for key in self._replaced if theme[key] == _THEME_DEFAULTS[key]]
            theme.update({key: self._replaced[key] for key in self._withheld})

    def end_page(self, html: str) -> str:
        self._restore_defaults()
        if not self._is_ours:
            return _STYLES_LINK.sub("", html, count=1)
        # This attribute makes Material fetch the repository's star count on every visit.
        return html.replace(' data-md-component="source"', "")

    def _restore_defaults(self) -> None:
        self._config.theme.update({key: deepcopy(_THEME_DEFAULTS[key]) for key in self._withheld})
        self._withheld = []
