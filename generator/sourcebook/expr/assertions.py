"""Judges the result of `{{ assert … }}`."""

from sourcebook.base.diagnostics import Problem
from sourcebook.base.spans import InputText
from sourcebook.expr.operations import truth
from sourcebook.expr.result import Result, Step
from sourcebook.records.model import Fact


def check_assertion(result: Result, claim: InputText) -> None:
    """Raises Problem unless the result is yes."""
    try:
        if not result.value.is_missing and truth(result.value):
            return
    except Problem as problem:
        raise problem.within(claim) from None
    values = [fact.value for fact in result.facts]
    if not result.value.is_missing:
        outcome = "is false"
    elif any(one.bounds for one in values) and not any(one.is_missing for one in values):
        outcome = "holds for only part of what a bound allows"
    else:
        outcome = f"cannot be checked, as it is {result.value.text}"
    inputs = "".join(f"{fact_name(fact)} is {fact.value.text}; " for fact in result.facts[:8])
    message = f"the assertion {outcome}: {result.formula or claim.text}"
    hint = f"{inputs}reword the passage, or correct the record"
    raise Problem("false-assertion", message, hint).within(claim)


def fact_name(fact: Fact) -> str:
    """The fact as an expression would name it: `birch.power`."""
    if isinstance(fact, Step):
        return fact.formula
    return f"{fact.record.partition('/')[2]}.{fact.field_name}"
