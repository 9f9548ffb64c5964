"""The `sourcebook` command. Each subcommand is a module with a `command`, loaded when called."""

import io
import sys
from importlib import import_module
from pathlib import Path

import click

from sourcebook.base.files import Folder

COMMANDS = ("init", "build", "serve", "check", "eval", "export", "snapshot", "verify", "diff")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"sourcebook.cli.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "root",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="The project's folder. The default is the current one.",
)
@click.version_option(package_name="sourcebook", prog_name="sourcebook")
@click.pass_context
def main(context: click.Context, root: Path) -> None:
    """Join records and chapters into a report site in which every figure traces to its source."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    context.obj = Folder(root)
