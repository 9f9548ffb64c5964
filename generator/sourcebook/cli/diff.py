"""`sourcebook diff`"""

import click


@click.command("diff")
@click.argument("revision", metavar="REV")
def command(revision: str) -> None:
    """Show the facts that changed since a git revision, and what changes with them."""
    raise click.ClickException("diff is not ready yet")
