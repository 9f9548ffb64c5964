"""`sourcebook export`"""

import io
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
    from sourcebook.site.inputs import Inputs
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
    from sourcebook.site.inputs import Inputs, TrackedFolder

    log, folder = Log(), TrackedFolder(folder.root)
    if config := load_config(folder, log):
        layout = layout_of(config)
        with long_job() as progress:
            edition = Project(folder, layout).edition(progress)
        log.extend(edition.log)
        if not log.fails():
            document = _document(edition, folder.root / layout.folder, path)
            if form == "pdf" and not output:
                output = Path(f"{Path(document.path).stem or 'report'}.pdf")
            output = output and folder.root / output
            content = _export(document, edition, options_of(config), form, output, log)
            if content and output:
                inputs = Inputs(folder, edition.book.catalog.settings, config)
                _write(content, output, folder.root, inputs, log)
            elif content:
                click.echo(content, nl=False)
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
) -> bytes | None:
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

        return to_pdf(document, edition, site.url, log, site.urls)
    return to_markdown(document, edition.book, locate).encode()


def _write(content: bytes, output: Path, root: Path, inputs: "Inputs", log: Log) -> None:
    from sourcebook.site.output import write_file

    place = Place(str(output.relative_to(root) if output.is_relative_to(root) else output))
    if inputs.includes(output) and not _is_earlier_pdf(output, content):
        log.error(
            "unwritable", place, "the export would overwrite this input", "choose another name"
        )
        return
    try:
        write_file(output, content)
    except OSError as error:
        log.error(
            "unwritable", place, f"it cannot be written: {error.strerror}", "choose another place"
        )
    else:
        click.echo(f"Wrote {place.path}", err=True)


def _is_earlier_pdf(output: Path, content: bytes) -> bool:
    """A PDF exported into content/ is an input from then on. Its maker and title identify it."""
    from pypdf import PdfReader

    def made_as(pdf: bytes) -> tuple[str, str | None] | None:
        about = PdfReader(io.BytesIO(pdf)).metadata if pdf.startswith(b"%PDF") else None
        return ((about.creator or "").partition(" ")[0], about.title) if about else None

    try:
        return (new := made_as(content)) is not None and new == made_as(output.read_bytes())
    except Exception:  # A damaged PDF can raise nearly anything, and is not one of ours.
        return False
