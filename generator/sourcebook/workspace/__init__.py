"""A project's files in, an edition out. Every command, the plugin and the preview start here."""

from sourcebook.workspace.edition import Edition
from sourcebook.workspace.workspace import Workspace

__all__ = ["Edition", "Workspace"]
