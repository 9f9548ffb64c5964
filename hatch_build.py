"""Adds merman to the dependencies, unless that would stop the install on this machine.

No environment marker tells Alpine from other x86-64 Linux. But pip builds a checkout on the
machine that it installs on, so the build can ask which wheels fit.
"""

import runpy
from pathlib import Path

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging import tags
from packaging.markers import Marker


class DependenciesHook(MetadataHookInterface):
    """Gives the `dependencies` that pyproject.toml lists for this hook, and merman."""

    def update(self, metadata: dict) -> None:
        merman = runpy.run_path(
            str(Path(self.root, "generator/sourcebook/starter/merman_wheels.py"))
        )
        metadata["dependencies"] = list(self.config["dependencies"])
        has_wheel = not set(merman["PLATFORM_TAGS"]).isdisjoint(tags.platform_tags())
        if has_wheel or not Marker(merman["MARKER"]).evaluate():
            metadata["dependencies"].append(f"merman=={merman['VERSION']}; {merman['MARKER']}")
