"""`sourcebook export`"""

import os
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from sourcebook.base.diagnostics import Log, Place, did_you_mean
from sourcebook.base.files import Folder
from sourcebook.cli.common import long_job, report, stop_on_failure

if TYPE_CHECKING:
    from sourcebook.link.documents import Document
    from sourcebook.project import Edition
    from sourcebook.site.publication import SiteOptions


@click.command("export")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--to", "form", type=click.Choice(["markdown", "pdf"]), required=True)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The default is standard output for Markdown, and <name>.pdf for PDF.",
)
@click.pass_obj
def command(folder: Folder, path: Path, form: str, output: Path | None) -> None:
    """Write one document, a file or a report's folder in content/, as one file."""
    from sourcebook.project import Project
    from sourcebook.site.config import layout_of, load_config, options_of

    log = Log()
    if config := load_config(folder, log):
        layout = layout_of(config)
        with long_job() as progress:
            edition = Project(folder, layout).edition(progress)
        log.extend(edition.log)
        if not log.fails():
            document = _document(edition, folder.root / layout.folder, path)
            if form == "pdf" and not output:
                output = Path(f"{Path(document.path).stem or 'report'}.pdf")
            _export(
                document, edition, options_of(config), form, output and folder.root / output, log
            )
        log = log.without(edition.book.catalog.settings.ignore)
    report(log, folder)
    stop_on_failure(log)


def _document(edition: "Edition", content: Path, path: Path) -> "Document":
    root = edition.folder.root
    names = {
        os.path.relpath(content / name, root): one
        for one in edition.book.documents
        for name in (one.path, *one.pages)
    }
    for start in (root, content, Path.cwd()):
        if document := names.get(os.path.relpath(start / path, root)):
            return document
    raise click.BadParameter(
        f"{path} is no document; {did_you_mean(str(path), names)}", param_hint="PATH"
    )


def _export(
    document: "Document",
    edition: "Edition",
    site: "SiteOptions",
    form: str,
    output: Path | None,
    log: Log,
) -> None:
    from sourcebook.link.addresses import is_page
    from sourcebook.prose.nodes import Target
    from sourcebook.render.markdown import to_markdown

    def locate(target: Target) -> str:
        """Files by their path, and pages by their address if the site has one."""
        file = edition.book.others.get(target.path)
        if file and not is_page(target.path):
            start = output.parent if output else edition.folder.root
            return quote(Path(os.path.relpath(file.location, start)).as_posix())
        return site.url and site.url + site.urls.url(target.path) + (
            target.anchor and f"#{quote(target.anchor)}"
        )

    if form == "pdf":
        from sourcebook.render.pdf import to_pdf

        content = to_pdf(document, edition, site.url, log, site.urls)
    else:
        content = to_markdown(document, edition.book, locate).encode()
    if content and output:
        _write(content, output, edition, log)
    elif content:
        click.echo(content, nl=False)


def _write(content: bytes, output: Path, edition: "Edition", log: Log) -> None:
    root = edition.folder.root
    place = Place(str(output.relative_to(root) if output.is_relative_to(root) else output))
    pages = (page.origin for one in edition.book.documents for page in one.pages.values())
    read = {
        origin.locator.path for origin in (*pages, *(one.origin for one in edition.book.catalog))
    }
    if output.exists() and any(
        output.samefile(root / path) for path in read if path.endswith(output.suffix)
    ):
        log.error(
            "unwritable", place, "the export would overwrite this input", "choose another name"
        )
        return
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(content)
        click.echo(f"Wrote {place.path}", err=True)
    except OSError as error:
        log.error(
            "unwritable", place, f"it cannot be written: {error.strerror}", "choose another place"
        )
