"""`sourcebook build`"""

import os
import time
from pathlib import Path

import click

from sourcebook.base.files import Folder
from sourcebook.base.reporting import counted
from sourcebook.cli.common import report, strict_option, tally
from sourcebook.cli.progress import long_job


@click.command("build")
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Where to write the site. The default is site/.",
)
@strict_option
@click.pass_obj
def command(folder: Folder, out: Path | None, strict: bool) -> None:
    """Write the site."""
    started = time.monotonic()
    with long_job() as progress:
        from sourcebook.site.building import build

        outcome = build(folder, out and folder.root / out, strict, progress)
    report(outcome.log, folder)
    if not outcome.folder:
        click.echo(f"Nothing was written: {tally(outcome.log)}", err=True)
        raise click.exceptions.Exit(1)
    edition = outcome.site.edition
    records, documents = len(edition.records), len(edition.documents)
    made_from = f"{counted(records, 'record')} and {counted(documents, 'document')}"
    place = out or os.path.relpath(outcome.folder, folder.root)
    click.echo(
        f"Built {counted(outcome.pages, 'page')} from {made_from} into {place}"
        f" in {time.monotonic() - started:.1f} s; {counted(len(list(outcome.log)), 'warning')}",
        err=True,
    )
