"""The names of the built-in units, their prefixes, and currencies.

There are two sets. Core units, such as `GB` and `W`, take every prefix. Everyday units, such as
`min` and `EUR`, are listed with the prefixes that people use, so that `TF` is no terafarad.
"""

from fractions import Fraction
from typing import NamedTuple, TypeAlias

Dimension: TypeAlias = tuple[tuple[str, int], ...]


class BaseUnit(NamedTuple):
    """What a unit's name means without a prefix: `h` is 3600 of the dimension `s`."""

    scale: Fraction
    dimension: Dimension
    # The same unit as a product, for when a part cancels: `Wh` is `W` times `h`.
    parts: tuple[tuple[str, int], ...] = ()
    zero: Fraction = Fraction(0)  # For a temperature scale: its zero, in kelvins.
    is_everyday: bool = False


class EverydayName(NamedTuple):
    """One spelling of an everyday unit, such as `kt`."""

    prefix: str
    name: str
    synonyms: tuple[str, ...]  # All names of the unit: `t`, `tonne` and `tonnes`.
    base: BaseUnit


def _base(scale: Fraction | int | str = 1, **powers: int) -> BaseUnit:
    return BaseUnit(Fraction(scale), tuple(sorted(powers.items())))


CORE_PREFIXES = (
    {"": Fraction(1), "n": Fraction(1, 10**9), "m": Fraction(1, 1000)}
    | dict.fromkeys("µμ", Fraction(1, 10**6))
    | {letter: Fraction(1000**power) for power, letter in enumerate("kMGTPE", 1)}
    | {letter + "i": Fraction(1024**power) for power, letter in enumerate("KMGTPE", 1)}
)
SCALE_WORDS = {
    word: Fraction(1000**power)
    for power, words in enumerate(
        (
            "thousand Thousand",
            "million Million mn mln Mio Mio.",
            "billion Billion bn Bn bln Mrd Mrd.",
            "trillion Trillion tn trn",
        ),
        1,
    )
    for word in words.split()
}
# These are scale words only beside money. Elsewhere `5M` and `7B` may be anything.
SCALE_LETTERS = {
    letter: Fraction(1000**power)
    for power, letters in enumerate(("k K", "m M MM", "b B", "T"), 1)
    for letter in letters.split()
}
# A scale word is a prefix that ends in a space: `bn EUR` is the prefix `bn ` and the name `EUR`.
PREFIXES = (
    CORE_PREFIXES
    | {
        letter: Fraction(10) ** power
        for letter, power in zip("fpucdhKZY", (-15, -12, -6, -2, -1, 2, 3, 21, 24), strict=True)
    }
    | {f"{word} ": scale for word, scale in (SCALE_WORDS | SCALE_LETTERS).items()}
)

CORE_UNITS = {
    **dict.fromkeys(("B", "byte", "bytes"), _base(B=1)),
    **dict.fromkeys(("b", "bit", "bits"), _base("1/8", B=1)),
    **dict.fromkeys(("s", "sec"), _base(s=1)),
    "bps": _base("1/8", B=1, s=-1)._replace(parts=(("b", 1), ("s", -1))),
    "FLOP": _base(FLOP=1),
    "FLOPS": _base(FLOP=1, s=-1)._replace(parts=(("FLOP", 1), ("s", -1))),
    "OP": _base(OP=1),
    "OPS": _base(OP=1, s=-1)._replace(parts=(("OP", 1), ("s", -1))),
    "T": _base(),
    "J": _base(J=1),
    "W": _base(J=1, s=-1),
    "Hz": _base(s=-1),
    "h": _base(3600, s=1),
    "m": _base(m=1),
    "g": _base(g=1),
}
# Each spells a common unit, so it is never read as a prefix and another: `min` is no milli-inch.
NEVER_PREFIXED = frozenset(
    """min mins minute minutes mi mil mile miles mph mpg mo month months mol mt mT nT µT μT nmi nit
    kn kph Pa PS Gy Gal MPH MPG mb mbit mbits mbps""".split()  # noqa: SIM905
)

TEMPERATURE: Dimension = (("K", 1),)
_DAY = 86400
_YEAR = _DAY * Fraction("365.25")
_SMALL = "p n µ μ u m"
# Each row: the names of one unit, the prefixes that its first name takes, and what it is.
_EVERYDAY: tuple[tuple[str, str, BaseUnit], ...] = (
    ("s second seconds secs", "f p u", _base(s=1)),
    ("min mins minute minutes", "", _base(60, s=1)),
    ("h hr hrs hour hours", "", _base(3600, s=1)),
    ("d day days", "", _base(_DAY, s=1)),
    ("week weeks wk wks", "", _base(7 * _DAY, s=1)),
    ("month months mo", "", _base(_YEAR / 12, s=1)),
    ("year years yr yrs", "", _base(_YEAR, s=1)),
    ("decade decades", "", _base(10 * _YEAR, s=1)),
    ("rpm RPM", "", _base("1/60", s=-1)),
    ("m metre metres meter meters", "u c d", _base(m=1)),
    ("au", "", _base(149_597_870_700, m=1)),
    ("ha hectare hectares", "k M", _base(10_000, m=2)),
    ("L litre litres liter liters", "µ μ u m c d h k M G", _base("0.001", m=3)),
    ("l", "µ μ m c d h", _base("0.001", m=3)),
    ("g gram grams", "p u", _base(g=1)),
    ("t tonne tonnes", "k M G", _base(10**6, g=1)),
    ("Da", "k M", _base("1.66053906892e-24", g=1)),
    ("J joule joules", "f p Z", _base(J=1)),
    ("W watt watts", "p u", _base(J=1, s=-1)),
    ("Wh", "m k M G T P", _base(3600, J=1)._replace(parts=(("W", 1), ("h", 1)))),
    ("eV", "m k M G T", _base("1.602176634e-19", J=1)),
    ("N", "µ μ m k M", _base(J=1, m=-1)),
    ("Nm N·m", "m k", _base(J=1)),
    ("Pa", "m h k M G", _base(J=1, m=-3)),
    ("bar", "m k", _base(100_000, J=1, m=-3)),
    ("A amp amps ampere amperes", f"{_SMALL} k", _base(A=1)),
    ("Ah", "m k", _base(3600, A=1, s=1)),
    ("C", _SMALL, _base(A=1, s=1)),
    ("V volt volts", f"{_SMALL} k M", _base(A=-1, J=1, s=-1)),
    ("VA", "k M G", _base(J=1, s=-1)),
    ("\u03a9 ohm ohms", "µ μ m k M G", _base(A=-2, J=1, s=-1)),
    ("\u2126", "µ μ m k M G", _base(A=-2, J=1, s=-1)),  # The ohm sign looks like the omega above.
    ("S", "µ μ m", _base(A=2, J=-1, s=1)),
    ("F", f"f {_SMALL}", _base(A=2, J=-1, s=2)),
    ("H", _SMALL, _base(A=-2, J=1)),
    ("Wb", "m", _base(A=-1, J=1)),
    ("tesla", "", _base(A=-1, J=1, m=-2)),
    ("K kelvin", "m", _base(K=1)),
    ("°C ℃ ºC ⁰C degC", "", _base(K=1)._replace(zero=Fraction("273.15"))),
    ("°F ℉ ºF degF", "", _base("5/9", K=1)._replace(zero=Fraction("459.67") * 5 / 9)),
    ("mol", f"{_SMALL} k", _base(mol=1)),
    ("kat", "n µ μ", _base(mol=1, s=-1)),
    ("cd", "m", _base(cd=1)),
    ("sr", "", _base(sr=1)),
    ("lm", "k", _base(cd=1, sr=1)),
    ("lx lux", "k", _base(cd=1, m=-2, sr=1)),
    ("Bq", "k M G T P", _base(Bq=1)),
    ("Gy", "µ μ m k", _base(Gy=1)),
    ("Sv", "n µ μ m", _base(Sv=1)),
    ("rad", "µ μ m", _base(rad=1)),
    ("° deg", "", _base("0.017453292519943295769", rad=1)),
    ("dB", "", _base(dB=1)),
    ("B", "Z Y", _base(B=1)),
    ("FLOP", "Z Y", _base(FLOP=1)),
    ("FLOPS", "Z Y", CORE_UNITS["FLOPS"]),
    ("pp", "", _base("0.01")),
    ("‰", "", _base("0.001")),
    ("ppm", "", _base("1e-6")),
    ("ppb", "", _base("1e-9")),
)

# ISO 4217, with the codes that were withdrawn since 2020.
CURRENCY_CODES = frozenset(
    """AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP
    BYN BZD CAD CDF CHF CLP CNY COP CRC CUC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP
    GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES
    KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR
    MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB
    RWF SAR SBD SCR SDG SEK SGD SHP SLE SLL SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY
    TTD TWD TZS UAH UGX USD UYU UZS VED VES VND VUV WST XAF XCD XCG XDR XOF XPF YER ZAR ZMW ZWG
    ZWL""".split()  # noqa: SIM905
)
# Many currencies are written `$` or `¥`, so each of the two is a currency of its own.
_SIGNS_BY_CODE = {
    "$": "",
    "¥": "",
    "EUR": "€",
    "GBP": "£",
    "INR": "₹",
    "KRW": "₩",
    "RUB": "₽",
    "TRY": "₺",
    "ILS": "₪",
    "VND": "₫",
    "UAH": "₴",
    "NGN": "₦",
    "PHP": "₱",
    "THB": "฿",
    "KZT": "₸",
    "USD": "US$",
    "AUD": "A$ AU$",
    "CAD": "C$ CA$",
    "NZD": "NZ$",
    "HKD": "HK$",
    "SGD": "S$",
    "BRL": "R$",
    "MXN": "MX$",
    "TWD": "NT$",
    "CNY": "CN¥ RMB",
    "JPY": "JP¥",
}
CURRENCY_SIGNS = "$€£¥₹₩₽₺₪₫₴₦₱฿₸"
CURRENCY_SIGN = rf"(?:(?:US|AU?|CA?|NZ|HK|S|R|MX|NT)\$|(?:CN|JP)¥|[{CURRENCY_SIGNS}])"  # A pattern.


def _everyday_names() -> dict[str, EverydayName]:
    names = {}
    for code in CURRENCY_CODES | _SIGNS_BY_CODE.keys():
        synonyms = (code, *_SIGNS_BY_CODE.get(code, "").split())
        base = BaseUnit(CORE_PREFIXES[""], ((code, 1),), is_everyday=True)
        for name in synonyms:
            names[name] = EverydayName("", name, synonyms, base)
    for listed, prefixes, meaning in _EVERYDAY:
        synonyms, base = tuple(listed.split()), meaning._replace(is_everyday=True)
        for name in synonyms:
            names[name] = EverydayName("", name, synonyms, base)
            if len(name) > 3 and name.islower():  # `5 Years` and `52 WEEKS` too.
                names[name.title()] = names[name.upper()] = names[name]
        for prefix in prefixes.split():
            names[prefix + synonyms[0]] = EverydayName(prefix, synonyms[0], synonyms, base)
    return names


EVERYDAY_UNITS = _everyday_names()
