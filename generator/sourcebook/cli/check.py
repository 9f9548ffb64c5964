"""`sourcebook check`"""

import click

from sourcebook.base.files import Folder
from sourcebook.cli.common import (
    format_option,
    long_job,
    report,
    stop_on_failure,
    strict_option,
    tally,
)


@click.command("check")
@strict_option
@format_option
@click.pass_obj
def command(folder: Folder, strict: bool, form: str) -> None:
    """Report every mistake that a build would, and write nothing."""
    from sourcebook.site.checks import check

    with long_job() as progress:
        log = check(folder, progress)
    report(log, folder, form)
    if form == "text":
        click.echo(tally(log), err=True)
    stop_on_failure(log, strict)
