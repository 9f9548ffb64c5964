"""Generates the benchmark's records, sources and prose from a seed, in no particular format."""

import random
from dataclasses import dataclass
from itertools import accumulate

VENDORS = [f"Vendor {letter}" for letter in "ABCDEFGHIJKL"]
SECTIONS = 10
NOTES_BYTES = 1500
_SYLLABLES = [a + b for a in "bcdfghklmnprstvwz" for b in ("a", "e", "i", "o", "u", "an", "er")]


@dataclass
class Part:
    """One record of the benchmark."""

    id: str
    name: str
    status: str
    sources: list[str]  # Three ids: for the record, for two of its facts, and for its rows.
    successor: str
    mentioned: str
    facts: dict[str, str]
    rows: list[dict[str, str]]
    notes: str  # Has the placeholders {link} and {citation}, filled in for each tool.


@dataclass
class Corpus:
    """Everything that a benchmark project holds."""

    parts: dict[str, Part]
    sources: dict[str, str]  # Id to name.
    prose: list[str]  # One passage for each section.

    def in_section(self, number: int) -> list[Part]:
        """The records that a section's table shows: one in a hundred."""
        return [part for part in self.parts.values() if part.facts["batch"] == str(number)]


class Words:
    """Generates made-up words whose frequencies follow Zipf's law, as in real text."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        sizes = (1 + (rank > 30) + (rank > 600) for rank in range(20_000))
        self.words = ["".join(rng.choices(_SYLLABLES, k=size)) for size in sizes]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def take(self, count: int) -> str:
        return " ".join(self.rng.choices(self.words, cum_weights=self.weights, k=count))

    def sentence(self, middle: str = "") -> str:
        return f"{self.take(6).capitalize()}, {middle or self.take(2)} {self.take(6)}."

    def notes(self) -> str:
        """Three paragraphs and a list, with emphasis, code, a web link, a link and a citation."""
        web_link = f"[{self.take(2)}](https://example.org/{self.take(1)})"
        paragraphs = [
            [self.sentence(f"**{self.take(2)}**"), self.sentence("{link}")],
            [self.sentence(f"`{self.take(1)}`"), self.sentence("{citation}")],
            [self.sentence(web_link), self.sentence(f"*{self.take(1)}*")],
        ]
        items = "\n".join(f"- {self.sentence()}" for _ in range(3))
        while len(items) + sum(len(one) + 1 for lines in paragraphs for one in lines) < NOTES_BYTES:
            self.rng.choice(paragraphs).append(self.sentence())
        return "\n\n".join([*("\n".join(lines) for lines in paragraphs), items])


def make_corpus(size: int, seed: int = 1) -> Corpus:
    rng = random.Random(seed)
    words = Words(rng)
    sources = {f"src-{at}": words.take(5).capitalize() for at in range(max(size // 10, 3))}
    ids, source_ids = [f"part-{at}" for at in range(size)], list(sources)
    parts = {
        one: Part(
            one,
            f"{words.take(2).title()} {at}",
            rng.choice(["verified", "verified", "reviewed", "draft"]),
            rng.sample(source_ids, 3),
            rng.choice(ids),
            rng.choice(ids),
            _facts(at, rng, words),
            [_row(region, rng) for region in ("north", "south", "east", "west")],
            words.notes(),
        )
        for at, one in enumerate(ids)
    }
    prose = [" ".join(words.sentence() for _ in range(12)) for _ in range(SECTIONS)]
    return Corpus(parts, sources, prose)


def _facts(at: int, rng: random.Random, words: Words) -> dict[str, str]:
    return {
        "vendor": rng.choice(VENDORS),
        "batch": str(at % 100),
        "released": f"{rng.randint(2010, 2026)}-{rng.randint(1, 12):02}",
        "cores": str(rng.randint(1, 256)),
        "memory": f"{rng.randint(1, 512)} GiB",
        "bandwidth": f"{rng.randint(100, 9000) / 10} GB/s",
        "peak": f"{rng.randint(10, 4000)} TFLOPS",
        "power": f"{rng.randint(50, 1200)} W",
        "clock": f"{rng.randint(100, 400) / 100} GHz",
        "process": f"{rng.choice([3, 5, 7, 14])} nm",
        "cooled": rng.choice(["true", "false"]),
        "codename": words.take(2),
    }


def _row(region: str, rng: random.Random) -> dict[str, str]:
    return {
        "region": region,
        "hourly": f"{rng.randint(10, 9999) / 100:.2f}",
        "stock": str(rng.randint(0, 999)),
    }
