"""`sourcebook verify`"""

import json
from collections import Counter
from itertools import chain, islice
from typing import TYPE_CHECKING, get_args

import click

from sourcebook.base.diagnostics import Log, shorten
from sourcebook.base.files import Folder
from sourcebook.base.reporting import counted
from sourcebook.base.settings import REQUIRE_LEVELS
from sourcebook.cli.common import format_option, report, stop_on_failure
from sourcebook.cli.progress import long_job
from sourcebook.workspace import Workspace

if TYPE_CHECKING:
    from sourcebook.evidence.typed_verdicts import TypedVerdict
    from sourcebook.evidence.verdicts import Verdict
    from sourcebook.records.catalog import Catalog

_MOST_WEAK = 10
_TAKE = "`sourcebook snapshot` takes them"
_LOCATE = "give each a `url` or a `local_copy`, then run `sourcebook snapshot`"


@click.command("verify")
@click.option(
    "--require",
    type=click.Choice(REQUIRE_LEVELS),
    help="Fail for each figure that is backed less well. The default is the setting `require`.",
)
@click.option(
    "--prose",
    is_flag=True,
    help="Also check the figures typed in chapters. The default is the setting `verify_prose`.",
)
@format_option
@click.pass_obj
def command(folder: Folder, require: str | None, prose: bool, form: str) -> None:
    """Look for each figure and quote in the snapshot of its source."""
    from sourcebook.evidence.gate import enforce, enforce_typed

    workspace = Workspace(folder)
    log = workspace.new_log()
    with long_job() as progress:
        catalog = workspace.catalog(log, progress)
        prose = prose or catalog.settings.verify_prose
        verdicts, typed = (
            workspace.verdicts_with_prose(log, progress)
            if prose
            else (workspace.verdicts(log, progress), [])
        )
        if level := require or catalog.settings.require:
            enforce(level, catalog, verdicts, log)
            enforce_typed(level, typed, log)
    cited = [one for one in typed if one.sources]
    if form == "json":
        rows = [*map(_as_data, verdicts), *map(_typed_as_data, cited)]
        click.echo(json.dumps(rows, indent=2, ensure_ascii=False))
        # The JSON holds only verdicts, so other problems go to standard error.
        report(Log(one for one in log if one.code != "missing-figure"), folder)
    else:
        report(log, folder, form)
    if form == "text":
        lines = [
            *_weak(verdicts, cited, log),
            *_summary(verdicts, cited, catalog),
            *_other_work(catalog),
        ]
        if uncited := len(typed) - len(cited):
            lines.append(f"Not checked, for want of a citation: {counted(uncited, 'typed figure')}")
        click.echo("\n".join(lines))
    stop_on_failure(log)


def _as_data(one: "Verdict") -> dict[str, object]:
    from sourcebook.evidence.verdicts import why_weak

    return {
        "record": one.fact.record,
        "field": one.fact.field_name,
        "value": one.value.text,
        "source": one.source,
        "verdict": one.verdict,
        "line": one.line,
        "excerpt": one.excerpt,
        "place": str(one.place),
        **({"hint": why_weak(one)[1]} if one.verdict == "weak" else {}),
    } | ({"working": one.working} if one.working else {})


def _typed_as_data(one: "TypedVerdict") -> dict[str, object]:
    return {
        "path": one.span.path,
        "line": one.span.line,
        "value": one.value,
        "source": one.source,
        "verdict": one.finding.verdict,
        "excerpt": one.finding.excerpt,
        "place": str(one.finding.place),
    }


def _weak(verdicts: list["Verdict"], typed: list["TypedVerdict"], log: Log) -> list[str]:
    """The first few weak figures, each with what would settle it, unless they are errors."""
    from sourcebook.evidence.typed_verdicts import WEAK_TYPED, weak_typed_hint
    from sourcebook.evidence.verdicts import why_weak

    if any(one.code == "unverified" for one in log):
        return []
    of_records = (
        (
            one.claim.origin.span,
            f"{shorten(one.value.text)} ({one.fact.field_name})",
            *why_weak(one),
        )
        for one in verdicts
        if one.verdict == "weak"
    )
    of_chapters = (
        (one.span, one.value, WEAK_TYPED, weak_typed_hint(one))
        for one in typed
        if one.finding.verdict == "weak"
    )
    weak = list(islice(chain(of_records, of_chapters), _MOST_WEAK + 1))
    lines = [
        f"{span.path}:{span.line}: weak: {name} occurs, but {cause}\n  {hint}"
        for span, name, cause, hint in weak[:_MOST_WEAK]
    ]
    return lines + ["`--format json` lists the other weak figures."] * (len(weak) > _MOST_WEAK)


def _summary(
    verdicts: list["Verdict"], typed: list["TypedVerdict"], catalog: "Catalog"
) -> list[str]:
    from sourcebook.evidence.matching.findings import Outcome

    counts = Counter([one.verdict for one in verdicts] + [one.finding.verdict for one in typed])
    shares = ", ".join(f"{counts[name]:,} {name}" for name in get_args(Outcome))
    lines = [f"{counted(counts.total(), 'figure')}: {shares}"]
    if worked := len({one.claim for one in verdicts if one.working}):
        lines.append(f"For {counted(worked, 'value')} with a working, these are its inputs.")
    both: list[Verdict | TypedVerdict] = [*verdicts, *typed]
    lacking = Counter(one.source for one in both if not one.snapshot)
    by_advice: dict[str, list[str]] = {}
    for name, _ in lacking.most_common():
        source = catalog.source(name)
        can_be_taken = source.text("url") or source.fact("local_copy")
        by_advice.setdefault(_TAKE if can_be_taken else _LOCATE, []).append(name)
    for advice, names in by_advice.items():
        more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
        lines.append(f"No snapshot of {', '.join(names[:5])}{more}; {advice}.")
    return lines


def _other_work(catalog: "Catalog") -> list[str]:
    """The two counts on the evidence page that are not verdicts."""
    from sourcebook.evidence.survey import unsourced_claims

    unsourced = sum(1 for record in catalog for _ in unsourced_claims(record))
    disputed = sum(bool(fact.evidence.conflicts) for one in catalog for fact in one.written)
    return (
        [f"Facts: {unsourced:,} unsourced, {disputed:,} disputed"] if unsourced or disputed else []
    )
