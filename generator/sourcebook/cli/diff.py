"""`sourcebook diff`"""

import click

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.base.spans import Span
from sourcebook.cli.common import long_job, report, stop_on_failure


@click.command("diff")
@click.argument("revision", metavar="REV")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    help="Markdown is cut to fit a pull request's summary; the others list everything.",
)
@click.pass_obj
def command(folder: Folder, revision: str, form: str) -> None:
    """Show the facts that changed since a git revision, and what changes with them."""
    from sourcebook.changes import forms
    from sourcebook.changes.comparing import compare, obstacles
    from sourcebook.changes.revision import checked_out, find_commit, layout_then
    from sourcebook.site.config import layout_of, load_config
    from sourcebook.workspace import Workspace

    write = {"text": forms.as_text, "markdown": forms.as_markdown, "json": forms.as_json}[form]
    log = Log()
    config = load_config(folder, log)
    with log.catching(Span("<revision>")):
        commit = find_commit(folder, revision)
        if config:
            layout = layout_of(config)
            with checked_out(folder, commit) as then, long_job() as progress:
                old_layout = layout_then(then, layout)
                old = Workspace(then, old_layout).edition(progress)
                new = Workspace(folder, layout).edition(progress)
                changes = compare(old, new, revision, commit, (old_layout.folder, layout.folder))
            click.echo(write(changes))
            log.extend(obstacles(new))
    report(Log(one for one in log if one.severity == "error"), folder)
    stop_on_failure(log)
