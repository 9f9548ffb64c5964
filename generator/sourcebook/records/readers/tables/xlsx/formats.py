"""Applies a cell's number format with ssf. Dates are written as ISO 8601 in any format."""

import math
import re
from contextlib import suppress
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import cache, lru_cache
from typing import Any

from openpyxl.utils.datetime import from_excel

from sourcebook.base import limits
from sourcebook.base.parsed import Formatted

_LITERAL = r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]'  # Also colours, conditions and locales.
_BARE_WORD = re.compile(rf"({_LITERAL}|general|e[-+])|((?:[^\W\d_]|/)+)", re.I)
_CURRENCY = re.compile(r"[A-Z]{0,2}\$|[€£¥₹₩]")
_SCALED_OR_FRACTION = re.compile(r"[0#?.],+(?![0#?,])|[0#?] */ *[#?\d]")
_SHOWN = re.compile(r"(\D*?)(\.?\d+(?:[,. -]\d+)*(?:E[-+]\d+)?)\.?(.*)", re.S)
_PLAIN = re.compile(r'(?:"?[$€£]"?)?(?:#(,)##)?0(?:\.(0+))?(%?)(?:\\ |_.|"([^"]*)")?')
_PER_DAY = {"h": 24, "m": 1440, "s": 86400}
_DECIMAL_COMMA = str.maketrans(".,", ",.")


@lru_cache(maxsize=2**12)  # ssf is slow, and columns repeat their values.
def spell(number: float, number_format: str, epoch: datetime, decimal: str) -> str:
    form, code, factor = _prepared(number_format[:255])  # Excel's own limit on length.
    if code and not form:
        with suppress(OverflowError, ValueError):
            return _moment(number, code, epoch)
    number *= factor
    # A sheet works to 15 digits; what a file stores beyond them is the noise of binary fractions.
    exact = Decimal(number if isinstance(number, int) else f"{number:.15g}")
    marks = _DECIMAL_COMMA if decimal == "," else {}
    if not (parts := form and _shown_parts(form, number, exact)):
        return _plain(exact).translate(marks)
    before, digits, after = parts
    text = (before + digits.translate(marks) + after).strip()
    if "%" in code and "%" in text:
        return Formatted(text, _plain(exact.scaleb(2)).translate(marks) + "%")
    bare = "".join(parts).replace(",", "").strip()
    if re.fullmatch(r"-?\d+(\.\d+)?", bare) and Decimal(bare) == exact:
        return text
    return Formatted(text, _plain(exact).translate(marks), after.rstrip())


@lru_cache(maxsize=256)
def _prepared(number_format: str) -> tuple[str, str, int]:
    """The format to apply (empty for a date), the same without literal text, and a multiplier."""
    form, factor = re.sub(r"\[\$[^\]]*\]", "", number_format), 1
    code = re.sub(_LITERAL, "", form).lower()
    first = code.partition(";")[0].strip()
    if count := re.fullmatch(r"(?:\[([hms])+\]|s+)(\.0+)?", first):  # As in `[m]" min"`.
        factor = _PER_DAY[count[1] or "s"]
        form = re.sub(rf"({_LITERAL})|\[?[hms]+\]?", lambda one: one[1] or "0", form, flags=re.I)
    elif re.search("[ymdhs]", first) and not re.search("[0#?]", re.sub(r"s\]?\.0+", "", first)):
        return "", first, 1
    # `1,235` for 1234567, or `1 1/4`, would be misread, so such numbers show in full.
    if form.lower() in ("", "general", "@") or _SCALED_OR_FRACTION.search(code):
        return "", "", 1
    return _BARE_WORD.sub(lambda one: one[1] or f'"{one[2]}"', form), code, factor


def _shown_parts(form: str, number: float, exact: Decimal) -> tuple[str, str, str] | None:
    """The prefix, digits and suffix that show. A negative number always gets a minus sign."""
    if "general" in form.lower():  # ssf drops the words beside it.
        form = re.sub("(?i)general", "0." + "0" * len(f"{exact:f}".partition(".")[2]), form)
    for tried in (form, form.partition(";")[0]):  # The part for zero often shows only a dash.
        if shown := _SHOWN.match(_CURRENCY.sub("", _apply(tried, number))):
            break
    else:
        return None
    before, digits, after = shown[1], re.sub(r"^\.", "0.", shown[2]), shown[3]
    with suppress(ArithmeticError):  # ssf gets some sizes wrong: 0.5 as `##0.0E+0` gives 5E-3.
        seen = Decimal(digits.replace(",", ""))
        last_place = Decimal(1).scaleb(int(seen.as_tuple().exponent))
        if all(abs(seen - abs(exact) * scale) > last_place for scale in (1, 100)):
            return None
    if number < 0 or before.strip() == "-":  # Brackets or red alone may have marked the sign.
        after = after.replace(")", "", "(" in before).rstrip("- ")
        sign = "-" if number < 0 and digits.strip("0.,") else ""
        before = re.sub("[-−+(]", "", before).lstrip() + sign
    return before, digits, after


def _plain(number: Decimal) -> str:
    return f"{number:f}" if -10 < number.adjusted() < limits.NUMBER_DIGITS else f"{number:e}"


@cache
def _formatter() -> Any:
    from ssf import SSF  # Slow to import, and many workbooks have no formats.

    with localcontext():  # SSF() replaces the thread's decimal context.
        return SSF(locale_support=False, errors="raise")  # Locales fail with a current Babel.


def _apply(form: str, number: float) -> str:
    """Empty if ssf cannot apply the format, for which it raises errors of many kinds."""
    if (plain := _PLAIN.fullmatch(form)) and abs(number) < 1e13:  # Python is far faster at these.
        comma, zeros, percent, words = plain.groups("")
        with localcontext(rounding=ROUND_HALF_UP):
            return f"{Decimal(f'{number:.15g}'):{comma}.{len(zeros)}{percent or 'f'}}{words}"
    with suppress(Exception):
        # 1.005 is stored as 1.00499…, which ssf would round down and a sheet rounds up.
        nudge = math.copysign(2 * math.ulp(number), number) if number % 1 else 0
        return str(_formatter().format(form, number + nudge))
    return ""


def _moment(serial: float, code: str, epoch: datetime) -> str:
    has_time = "h" in code or "s" in code
    seconds = ":ss" + "".join(re.findall(r"\.0+", code)) if "s" in code else ""
    is_clock = has_time and "y" not in code and "d" not in code
    if is_clock and ("[" in code or serial < 1000):  # A duration, not a time on some date.
        return "-" * (serial < 0) + (_apply("[hh]:mm" + seconds, abs(serial)) or str(abs(serial)))
    if not isinstance(moment := from_excel(serial, epoch), datetime):
        raise ValueError("not a day")
    exact = moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if not (has_time or "d" in code or "m" in code):
        return exact[:4]
    end = (19 if seconds else 16) if has_time else 10 if "d" in code else 7
    shown = _apply("hh:mm" + seconds, serial) if is_clock else exact[:end]
    return shown if shown == exact else Formatted(shown, exact)
