"""Measures how often search puts the right record in the first three results.

    python benchmarks/search_rates.py SITE [--seed 1] [--count 200] [--misses]

SITE is the folder that `sourcebook build` wrote. Queries are made from the records in its JSON
files, and Node runs the site's own scripts on them. Each is a first query, with nothing cached.
"""

import argparse
import json
import random
import re
import statistics
import string
import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

RUNNER = Path(__file__).with_name("search_runner.mjs")
Change = Callable[[str, random.Random], str | None]


def plural(name: str, rng: random.Random) -> str | None:
    """Makes one word plural, or singular if it looks plural."""
    if not (found := list(re.finditer(r"\b[A-Za-z][a-z]{3,}\b", name))):
        return None
    match = rng.choice(found)
    rules = [("ies$", "y"), ("(ss|us|is|x|ch|sh)$", r"\1es"), ("s$", ""), ("(?<![aeou])y$", "ies")]
    rule = next((rule for rule in rules if re.search(rule[0], match[0])), ("$", "s"))
    return name[: match.start()] + re.sub(*rule, match[0]) + name[match.end() :]


def typo(name: str, rng: random.Random) -> str | None:
    """Adds, drops, changes or swaps a letter, anywhere in a word of four letters or more."""
    if not (found := list(re.finditer(r"[A-Za-z]{4,}", name))):
        return None
    match, letter = rng.choice(found), rng.choice(string.ascii_lowercase)
    at = rng.randrange(match.start(), match.end())
    left = min(at, match.end() - 2)
    slips = [
        name[:at] + letter + name[at:],
        name[:at] + name[at + 1 :],
        name[:at] + letter + name[at + 1 :],
        name[:left] + name[left + 1] + name[left] + name[left + 2 :],
    ]
    return rng.choice([slip for slip in slips if slip.lower() != name.lower()])


def moved_space(name: str, rng: random.Random) -> str | None:
    """Drops a space, adds one inside a word, or does both."""
    spaces = [match.start() for match in re.finditer(" ", name)]
    action = rng.choice(["drop", "add", "both"]) if spaces else "add"
    changed = name
    if action != "add":
        at = rng.choice(spaces)
        changed = name[:at] + name[at + 1 :]
    if action != "drop" and (places := [m.start() for m in re.finditer(r"(?<=\w)\w", changed)]):
        at = rng.choice(places)
        changed = f"{changed[:at]} {changed[at:]}"
    return changed if changed != name else None


def texts(record: dict) -> list[str]:
    """A record's texts as a reader sees them, without tags and the addresses of links."""
    written = [record.get("notes", ""), *(fact["text"] for fact in record["facts"].values())]
    return [re.sub(r"<[^<>]*>|\]\([^()]*\)|https?://\S+", " | ", text) for text in written]


def unique_phrases(records: list[dict], rng: random.Random, count: int) -> list[tuple[str, dict]]:
    """Runs of two to four words that only one record holds, at most one from each record."""

    def plain(text: str) -> str:
        return " " + " ".join(re.findall(r"[^\W_]+", text.lower())) + " "

    wholes = [plain(" ".join([one["name"], *texts(one)])) for one in records]
    found = []
    for record in rng.sample(records, len(records)):
        runs = re.findall(r"(?<![\w-])[A-Za-z]+(?: [A-Za-z]+)+\b", " | ".join(texts(record)))
        for _ in range(10 if runs else 0):
            run, size = rng.choices(runs, list(map(len, runs)))[0].split(), rng.randint(2, 4)
            start = rng.randint(0, max(0, len(run) - size))
            phrase = " ".join(run[start : start + size])
            sought = plain(phrase)
            if sum(sought in whole for whole in wholes) == 1:
                found.append((phrase, record))
                break
        if len(found) == count:
            break
    return found


def make_queries(records: list[dict], seed: int, count: int) -> list[tuple[str, str, set[str]]]:
    """The kind and text of each query, and the pages that count as right."""
    rng, queries = random.Random(seed), []
    pages = defaultdict(set)  # Of records that share a name, any one is right.
    for record in records:
        pages[record["name"]].add(record["page"])
    changes: dict[str, Change] = {
        "name": lambda name, _: name,
        "plural": plural,
        "typo": typo,
        "moved space": moved_space,
    }
    for kind, change in changes.items():
        made = [(change(name, rng), name) for name in rng.sample(list(pages), len(pages))]
        queries += [(kind, query, pages[name]) for query, name in made if query][:count]
    for phrase, record in unique_phrases(records, rng, count):
        queries.append(("phrase", phrase, {record["page"]}))
        queries.append(("quoted phrase", f'"{phrase}"', {record["page"]}))
    return queries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("site", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="queries of each kind")
    parser.add_argument("--misses", action="store_true", help="print each query that missed")
    options = parser.parse_args()
    files = sorted(options.site.glob("records/*.json"))
    records = [one for file in files for one in json.loads(file.read_bytes()).get("records", [])]
    if not records:
        parser.error(f"{options.site} has no records/<collection>.json")
    queries = make_queries(records, options.seed, options.count)
    run = subprocess.run(
        ["node", RUNNER, options.site / "assets/sourcebook"],
        input=json.dumps([query for _, query, _ in queries]).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    outcomes = defaultdict(list)
    for (kind, query, right), answer in zip(queries, json.loads(run.stdout), strict=True):
        is_hit = bool(right.intersection(answer["urls"][:3]))
        outcomes[kind].append((is_hit, answer["bytes"] / 1000))
        if options.misses and not is_hit:
            print(f"missed {kind}: {query} -> {min(right)}")
    print(f"{'query':14}{'count':>6}{'first three':>13}{'median KB':>11}{'most KB':>9}")
    for kind, rows in outcomes.items():
        hits, sizes = zip(*rows, strict=True)
        rate, median = statistics.mean(hits), statistics.median(sizes)
        print(f"{kind:14}{len(rows):6}{rate:13.1%}{median:11.0f}{max(sizes):9.0f}")


if __name__ == "__main__":
    main()
