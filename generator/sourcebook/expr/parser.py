"""Text to an expression tree, by precedence climbing."""

import re
from collections.abc import Callable
from functools import lru_cache

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, did_you_mean, shorten
from sourcebook.expr.syntax import (
    Call,
    Expression,
    Filter,
    ListOf,
    Literal,
    Operation,
    Path,
    Selector,
    paths_in,
)
from sourcebook.records.spelling import Dialect, read_value
from sourcebook.records.units import CURRENCY_SIGNS, ONE, parse_unit
from sourcebook.records.values import NO, YES, Kind, Value, text_value

FUNCTIONS = ("change", "abs", "min", "max", "sum", "mean", "count")
FILTERS = ("to", "round", "sig", "number")
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=", "in")
_NOT, _SIGN = 3, 7
_BINDING = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}

_OPERATOR = re.compile(r"[-+*/](?=\s)|[!<>]=|[<>]|=(?!=)|(?:not\s+in|in|and|or)(?![\w./-])")
_TEXT = re.compile(r'"((?:[^"\\]|\\.)*)"|\'([^\']*)\'|“([^”]*)”', re.S)
_NUMBER = re.compile(r"-?(?:[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_UNIT = re.compile(rf"\s*(%|(?:[^\W\d]|[{CURRENCY_SIGNS}])[\w*/^-]*)")
_RUN = re.compile(r"\w[\w-]*(?:[./][\w-]+)*")
_KEY = re.compile(r"\.([\w-]+)")
_QUOTED_KEY = re.compile(rf"\[\s*(?:{_TEXT.pattern})\s*\]", re.S)
_NOT_WORD = re.compile(r"not(?![\w./-])")
_FORMS = 'operators need a space on each side; write other keys as this["TDP (W)"]'


@lru_cache(maxsize=4096)
def parse(text: str, units: tuple[str, ...] = ()) -> Expression:
    if len(text) > limits.EXPRESSION_CHARACTERS:
        message = f"the expression is past the limit of {limits.EXPRESSION_CHARACTERS:,} characters"
        raise Problem("limit", message, "move parts of it into formula fields")
    parser = _Parser(text, units)
    expression = parser.filtered()
    if not parser.at_end():
        raise parser.unexpected("an operator")
    return expression


def claim_of(text: str) -> str | None:
    """What `assert …` claims, or None if the text is no assertion."""
    match = re.match(r"assert\s+", text)
    return text[match.end() :] if match else None


def as_condition(test: Expression) -> Expression:
    """`"On time" = "yes"` compares two texts, and would hold for all rows or for none."""
    if isinstance(test, Operation):
        left = test.operands[0]
        if test.operator in ("and", "or", "not"):
            for operand in test.operands:
                as_condition(operand)
        elif isinstance(left, Literal) and not paths_in(test):
            hint = f'to name a field, write this["{left.value.text}"]'
            raise Problem("bad-expression", "this condition names no field", hint)
    return test


class _Parser:
    def __init__(self, text: str, units: tuple[str, ...]) -> None:
        self.text, self.units = text, units
        self.position = self.depth = self.open_lists = 0

    def filtered(self) -> Expression:
        depth = self.depth
        expression = self.binary(0)
        while self.take("|"):
            self.descend()
            expression = self.filter(expression)
        self.depth = depth
        return expression

    def filter(self, subject: Expression) -> Filter:
        if not (match := self.match(_RUN)):
            raise self.unexpected("a filter")
        name = match[0]
        if name not in FILTERS:
            raise Problem(
                "bad-expression", f'there is no filter "{name}"', did_you_mean(name, FILTERS)
            )
        arguments = self.listed(")", self.filtered) if self.take("(") else ()
        values = [argument.value for argument in arguments if isinstance(argument, Literal)]
        if len(values) != len(arguments) or len(values) > 1 or not _fits(name, values):
            hint = 'write to("GB/s"), round(1), sig(3) or number'
            raise Problem("bad-expression", f"the filter {name} has the wrong arguments", hint)
        return Filter(subject, name, values[0] if values else None)

    def binary(self, floor: int) -> Expression:
        depth = self.depth
        self.descend()
        left = self.operand()
        while True:
            self.skip_space()
            match = _OPERATOR.match(self.text, self.position)
            operator = match[0].split()[-1] if match else ""
            if not match or _BINDING[operator] <= floor:
                self.depth = depth
                return left
            self.position = match.end()
            right = self.binary(_BINDING[operator])
            if isinstance(left, Operation) and left.operator == operator and operator in "+*":
                left = Operation(operator, (*left.operands, right))  # A long sum is not deep.
            else:
                self.descend()
                left = Operation(operator, (left, right))
            if match[0].startswith("not"):
                left = Operation("not", (left,))

    def operand(self) -> Expression:
        if self.match(_NOT_WORD):
            return Operation("not", (self.binary(_NOT),))
        if self.take("("):
            inner = self.filtered()
            self.expect(")")
            return inner
        if self.take("["):
            return ListOf(self.listed("]", self.filtered))
        if match := self.match(_TEXT):
            return Literal(text_value(_unquoted(match)))
        if value := self.amount():
            return Literal(value)
        if self.take("-"):
            return Operation("negate", (self.binary(_SIGN),))
        if match := self.match(_RUN):
            return self.named(match[0])
        raise self.unexpected("a value")

    def amount(self) -> Value | None:
        """A number, quantity or date, unless the digits are the start of a name."""
        number = _NUMBER.match(self.text, self.position)
        if not number:
            return None
        run = _RUN.match(self.text, self.position)
        end = max(number.end(), run.end() if run else 0)
        unit = _UNIT.match(self.text, number.end())
        if unit and unit.end() >= end and parse_unit(unit[1], self.units):
            end = unit.end()
        spelled = " ".join(self.text[self.position : end].split())
        value = read_value(spelled, Dialect(self.units))
        if (
            value.kind is Kind.TEXT
            and end > number.end()
            and spelled[0] != "-"
            and " " not in spelled
        ):
            return None
        if value.doubt or ("," in number[0] and self.open_lists and value.unit is ONE):
            hint = "write a decimal point, 2026-04-03 for a date, and a space after a list's commas"
            raise Problem("ambiguous-value", f'"{shorten(spelled)}" can be read in two ways', hint)
        if value.kind is Kind.TEXT:
            message = f'"{shorten(spelled)}" is past the limit of {limits.NUMBER_DIGITS} digits'
            raise Problem("limit", message, "write a smaller number, or use a unit prefix")
        self.position = end
        return value

    def named(self, name: str) -> Expression:
        if name.lower() in ("true", "false"):
            return Literal(YES if name.lower() == "true" else NO)
        if not self.text.startswith("(", self.position):
            return Path(name, self.steps())
        if name not in (*FUNCTIONS, "record"):
            hint = did_you_mean(name, FUNCTIONS)
            hint = f"it is a filter: write `… | {name}(…)`" if name in FILTERS else hint
            raise Problem("bad-expression", f'there is no function "{shorten(name)}"', hint)
        self.expect("(")
        if name == "record":
            if not (match := self.match(_TEXT)):
                raise self.unexpected("an id in quotes")
            self.expect(")")
            return Path(_unquoted(match), self.steps(), head_is_id=True)
        arguments = self.listed(")", self.filtered)
        if not arguments or len(arguments) != {"change": 2, "abs": 1}.get(name, len(arguments)):
            hint = "write change(old, new), abs(x), or min(a, b, …) and the like"
            raise Problem("bad-expression", f"{name} has the wrong number of arguments", hint)
        return Call(name, arguments)

    def steps(self) -> tuple[str | Selector, ...]:
        steps: list[str | Selector] = []
        while True:
            if match := _KEY.match(self.text, self.position):
                steps.append(match[1])
                self.position = match.end()
            elif match := _QUOTED_KEY.match(self.text, self.position):
                steps.append(_unquoted(match))
                self.position = match.end()
            elif self.text.startswith("[", self.position):
                self.position += 1
                steps.append(Selector(tuple(map(as_condition, self.listed("]", self.filtered)))))
            else:
                return tuple(steps)

    def listed(self, closing: str, item: Callable[[], Expression]) -> tuple[Expression, ...]:
        items = []
        self.open_lists += 1
        while not self.take(closing):
            items.append(item())
            if not self.take(","):
                self.expect(closing)
                break
        self.open_lists -= 1
        return tuple(items)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            message = f"the expression is nested past the limit of {limits.NESTING}"
            raise Problem("limit", message, "move parts of it into formula fields")

    def skip_space(self) -> None:
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1

    def at_end(self) -> bool:
        self.skip_space()
        return self.position == len(self.text)

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.skip_space()
        match = pattern.match(self.text, self.position)
        self.position = match.end() if match else self.position
        return match

    def take(self, symbol: str) -> bool:
        self.skip_space()
        found = self.text.startswith(symbol, self.position)
        self.position += found
        return found

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.unexpected(f'"{symbol}"')

    def unexpected(self, wanted: str) -> Problem:
        rest = self.text[self.position :].strip()
        found = f'"{shorten(rest, 20)}"' if rest else "the end of the expression"
        hint = _FORMS
        if rest and rest[0] in CURRENCY_SIGNS:
            hint = f"write the sign after the number, as in 10 {rest[0]}, and list it under `units`"
        elif rest.startswith("=="):
            hint = "compare with a single ="
        elif rest.startswith(("{{", ",")):
            hint = "here write no {{ }}" if rest[0] == "{" else "a list goes in brackets: [a, b]"
        elif re.match(r"[^\W\d]", rest) and self.text[: self.position].rstrip()[-1:].isdigit():
            hint = "if this is a unit, check its spelling or add it under `units` in sourcebook.yml"
        return Problem("bad-expression", f"expected {wanted}, found {found}", hint)


def _unquoted(match: re.Match[str]) -> str:
    return re.sub(r'\\(["\\])', r"\1", match[1]) if match[1] else match[2] or match[3] or ""


def _fits(name: str, values: list[Value]) -> bool:
    if name == "number" or not values:
        return not values and name in ("number", "round")
    value = values[0]
    if name == "to":
        return value.kind is Kind.TEXT
    lowest = 1 if name == "sig" else -30
    is_whole = value.kind is Kind.AMOUNT and value.number.denominator == 1
    return is_whole and value.unit is ONE and lowest <= value.number <= 30
