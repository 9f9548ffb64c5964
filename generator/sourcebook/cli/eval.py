"""`sourcebook eval`"""

from collections.abc import Iterator

import click

from sourcebook.base.files import Folder
from sourcebook.base.spans import InputText, Span
from sourcebook.cli.common import long_job, report, stop_on_failure
from sourcebook.expr.assertions import check_assertion, fact_name
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.parser import claim_of
from sourcebook.expr.result import Result, Step
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact
from sourcebook.workspace import Workspace


@click.command("eval", context_settings={"ignore_unknown_options": True})
@click.argument("expression")
@click.pass_obj
def command(folder: Folder, expression: str) -> None:
    """Print the value of EXPRESSION, then its sources, formula and conflicts."""
    workspace = Workspace(folder)
    log = workspace.new_log()
    with long_job() as progress:
        catalog = workspace.catalog(log, progress)
    text = expression.strip().removeprefix("{{").removesuffix("}}").strip()
    with log.catching(Span("<expression>")):
        claim = claim_of(text)
        written = InputText("<expression>", text if claim is None else claim)
        result = Evaluator(catalog).evaluate(written)
        if claim is not None:
            check_assertion(result, written)
        for warning in result.warnings:
            log.add(warning, Span("<expression>"), "warning")
        for record in dict.fromkeys(result.records()):
            catalog.check_sources(catalog.by_key[record], log)
        if not log.fails():
            click.echo("\n".join(_lines(result, catalog)))
    report(log, folder)
    stop_on_failure(log)


def _lines(result: Result, catalog: Catalog) -> Iterator[str]:
    yield " ".join(result.value.text.splitlines())
    if sources := catalog.sources(result.sources()):
        yield "sources: " + ", ".join(source.id for source in sources)
    fact = result.fact
    if formula := fact.formula if fact else result.formula:
        yield f"formula: {formula}"
        for one in fact.inputs if fact else result.facts:
            yield f"  {fact_name(one)} = {one.value.text}{_aside(one)}"
    for one in result.disputed():
        for conflict in one.evidence.conflicts:
            said_by = ", ".join(source.id for source in catalog.sources(conflict.sources))
            yield f"conflict: {fact_name(one)} is {conflict.value.text}" + (
                said_by and f" in {said_by}"
            )


def _aside(fact: Fact) -> str:
    if isinstance(fact, Step):
        return f" ({len(fact.left_out):,} left out)" if fact.left_out else ""
    return f" ({fact.formula})" if fact.formula else ""
