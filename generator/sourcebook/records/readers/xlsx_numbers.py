"""Spells a workbook's number as its cell shows it, and a date as ISO does."""

import datetime
import math
import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import lru_cache
from typing import NamedTuple

from openpyxl.utils.datetime import from_excel

from sourcebook.base import limits

_PART = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[(?![hms]+\]|[<>=])[^\]]*\]|(General|.)', re.I | re.S)
_DIGITS = re.compile(r"(?P<whole>(?:[#0?,]*[#0?])?)(?:\.(?P<places>[#0?]*))?(?P<power>e[-+]0+)?")
_CURRENCY = re.compile(r"[$€£¥₹₩]")
_LONGEST_FORMAT = 255  # Excel's own limit.


class _Format(NamedTuple):
    before: str
    code: str  # The placeholders, in lower case, with whatever stands between them.
    after: str
    symbols: str  # The placeholders alone.


def spell(stored: str, number_format: str, epoch: datetime.datetime, decimal: str) -> str:
    number = float(stored)
    if not math.isfinite(number):
        return stored
    form = _parse(number_format[:_LONGEST_FORMAT])
    if re.search("[ymdhs]", form.symbols):
        try:
            return _moment(number, form.symbols, epoch)
        except (OverflowError, ValueError):
            form = _parse("")
    # A sheet works to 15 digits; what a file stores beyond them is the noise of binary fractions.
    exact = Decimal(stored if stored.strip().isdigit() else f"{number:.15g}")
    if form.symbols.endswith("%"):
        exact = exact.scaleb(2)
    digits = _digits(exact, form.code)
    if digits is None:
        # Scaled, conditional and fractional formats: their words would mislabel the plain number.
        return spell(stored, "", epoch, decimal)
    if decimal == ",":
        digits = digits.translate(str.maketrans(".,", ",."))
    return (form.before + digits + form.after).strip()


@lru_cache(maxsize=256)
def _parse(number_format: str) -> _Format:
    """The first section of a format. The others only dress negative numbers and zero."""
    parts: list[tuple[str, bool]] = []
    for quoted, escaped, plain in _PART.findall(number_format):
        if plain == ";":
            break
        is_symbol = plain.lower() == "general" or plain.lower() in tuple("0#?.,eymdhs[]<>=@%")
        parts.append((plain.lower() if is_symbol else quoted + escaped + plain, is_symbol))
    symbols = "".join(text for text, is_symbol in parts if is_symbol)
    held = [at for at, (text, is_symbol) in enumerate(parts) if is_symbol and text != "%"]
    if not held:
        return _Format("", "general", "", "")
    before, code, after = (
        "".join(text for text, _ in some)
        for some in (parts[: held[0]], parts[held[0] : held[-1] + 1], parts[held[-1] + 1 :])
    )
    # With its currency sign an amount would be text, which neither sorts nor adds up.
    return _Format(_CURRENCY.sub("", before), code, _CURRENCY.sub("", after), symbols)


def _digits(number: Decimal, code: str) -> str | None:
    is_huge = abs(number.adjusted()) >= limits.NUMBER_DIGITS
    if code in ("general", "@") or is_huge:
        return f"{number:e}" if is_huge or number.adjusted() < -9 else f"{number:f}"
    if re.fullmatch(r"0+(?:[- ]0+)+", code) and number >= 0 and number == int(number):
        padded = f"{int(number):0{code.count('0')}}"
        return code.replace("0", "{}").format(*padded) if len(padded) == code.count("0") else None
    if not (match := _DIGITS.fullmatch(code)):
        return None
    places = match["places"] or ""
    with localcontext(rounding=ROUND_HALF_UP):
        if match["power"]:
            mantissa, _, power = f"{number:.{len(places)}E}".partition("E")
            return f"{mantissa}E{int(power) if number else 0:+03}"
        grouping = "," if "," in match["whole"] else ""
        whole, _, fraction = f"{abs(number):{grouping}.{len(places)}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(places.count("0"), "0")
    digits = whole.zfill(match["whole"].count("0")) + (f".{fraction}" if fraction else "")
    return f"-{digits}" if number < 0 and digits.strip("0.,") else digits


def _moment(serial: float, symbols: str, epoch: datetime.datetime) -> str:
    has_time = "h" in symbols or "s" in symbols
    if has_time and "y" not in symbols and "d" not in symbols:
        minutes, seconds = divmod(round(abs(serial) * 86400), 60)
        clock = f"{'-' if serial < 0 else ''}{minutes // 60:02}:{minutes % 60:02}"
        return clock + (f":{seconds:02}" if "s" in symbols else "")
    moment = from_excel(serial, epoch)
    if not isinstance(moment, datetime.datetime):
        raise ValueError("not a day")
    if has_time and moment.time() != datetime.time():
        return moment.isoformat(" ", "seconds" if "s" in symbols else "minutes")
    day = moment.date().isoformat()
    if "d" in symbols or has_time:
        return day
    return day[:7] if "m" in symbols else day[:4]
