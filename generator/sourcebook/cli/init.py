"""`sourcebook init`"""

import shlex
from pathlib import Path

import click

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.cli.common import report, stop_on_failure


@click.command("init")
@click.argument("path", metavar="DIR", type=click.Path(path_type=Path))
@click.pass_obj
def command(folder: Folder, path: Path) -> None:
    """Write a small working project into DIR, and overwrite nothing."""
    from sourcebook.starter.writing import start

    target, log = Folder(folder.root / path), Log()
    if target.root.is_file():
        raise click.BadParameter(f"{path} is a file; name a folder", param_hint="DIR")
    started = start(target, log)
    for verb, names in (("Wrote", started.written), ("Kept ", sorted(started.kept))):
        for name in names:
            click.echo(f"{verb} {name}", err=True)
    for note in started.notes:
        click.echo(note, err=True)
    report(log, target)
    stop_on_failure(log)
    shown = path if folder.root == Path.cwd() else target.root
    where = "" if target.root == Path.cwd() else f" -C {shlex.quote(str(shown))}"
    click.echo(f"To see the site: sourcebook{where} serve", err=True)
