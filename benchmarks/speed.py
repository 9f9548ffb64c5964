"""Measures builds and the preview, each beside a peer or a smaller size, and against its target."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import projects
from corpus import Corpus, make_corpus
from measure import Cost, edit_to_page, free_port, run

BIN = Path(sys.executable).parent
SOURCEBOOK = str(BIN / "sourcebook")
BUILD = {"Sourcebook": [SOURCEBOOK, "build", "--strict"]}
# Each tool's project, its named commands, and the file that shows that it wrote a search index.
TOOLS = {
    "Sourcebook": (projects.sourcebook_project, BUILD, "assets/sourcebook/search/manifest.json"),
    "Hugo with Pagefind": (
        projects.hugo_project,
        {
            "Hugo": [str(BIN / "hugo"), "--destination", "site"],
            "Pagefind": [sys.executable, "-m", "pagefind", "--site", "site"],
        },
        "pagefind/pagefind-entry.json",
    ),
    "MkDocs Material": (
        projects.mkdocs_project,
        {"MkDocs Material": [str(BIN / "mkdocs"), "build", "--quiet"]},
        "search/search_index.json",
    ),
    "Zensical": (
        projects.mkdocs_project,
        {"Zensical": [str(BIN / "zensical"), "build"]},
        "search.json",
    ),
}
PARTS = ("cold", "chapters", "keys", "preview", "large")


class Benchmark:
    """Each method prints its measurements, and adds a line to `results` for each target."""

    def __init__(self, scratch: Path, records: int, runs: int, tools: list[str]) -> None:
        self.scratch, self.records, self.runs, self.tools = scratch, records, runs, tools
        self.results: list[str] = []

    def cold(self) -> None:
        for kind in ("plain", "realistic"):
            corpus = make_corpus(self.records, is_realistic=kind == "realistic")
            case = f"{self.records:,} {kind} records"
            costs = {
                tool: self._build_corpus(tool, corpus, case, self.runs, also_check=kind == "plain")
                for tool in self.tools
            }
            ours = costs["Sourcebook"]["Sourcebook"]
            if peer := costs.get("Hugo with Pagefind"):
                share = ours.cpu / sum(cost.cpu for cost in peer.values())
                self._result(f"CPU time against Hugo with Pagefind, {case}", share, 0.75, "times")
            self._result(f"the site, {case}", ours.output / 1e6, 50, "MB")

    def chapters(self) -> None:
        few, many = (
            self._build(projects.long_report(count), BUILD, f"{count:,} chapters", self.runs)
            for count in (120, 1200)
        )
        for name, measure in (("CPU time", "cpu"), ("bytes", "output")):
            growth = getattr(many["Sourcebook"], measure) / getattr(few["Sourcebook"], measure)
            self._result(f"{name}, from 120 to 1,200 chapters", growth, 11, "times")

    def keys(self) -> None:
        case = "2,000 records that share few keys"
        cost = self._build(projects.few_shared_keys(2000), BUILD, case, self.runs)["Sourcebook"]
        self._result(f"peak memory, {case}", cost.memory / 1e6, 200, "MB")
        self._result(f"the site, {case}", cost.output / 1e6, 200, "MB")

    def large(self) -> None:
        corpus, case = make_corpus(self.records * 10), f"{self.records * 10:,} plain records"
        cost = self._build_corpus("Sourcebook", corpus, case, 1, also_check=False)["Sourcebook"]
        self._result(f"peak memory, {case}", cost.memory / 1e6, 1000, "MB")

    def preview(self) -> None:
        edits = {
            "a chapter": ("content/report/1-section.md", r"(?={{)", "report/1-section"),
            # A table shows this fact too.
            "a record": ("records/parts/part-1.yml", r"\d+(?= GiB)", "records/parts/part-1"),
        }
        for kind in ("plain", "realistic"):
            corpus = make_corpus(self.records, is_realistic=kind == "realistic")
            case = f"{self.records:,} {kind} records"
            folder, port = self._new_folder(projects.sourcebook_project(corpus)), free_port()
            command, quiet = [SOURCEBOOK, "serve", "--port", str(port)], subprocess.DEVNULL
            with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as server:
                try:
                    for what, (file, place, page) in edits.items():
                        url = f"http://127.0.0.1:{port}/{page}/"
                        costs = edit_to_page(folder / file, place, url, 7, server.pid)
                        wall, cpu = median(x.wall for x in costs), median(x.cpu for x in costs)
                        row = f"| {case} | saving {what} | {wall:.2f} | {cpu:.2f} | | |"
                        print(row, flush=True)
                        self._result(
                            f"from saving {what} to its page, {case}", wall * 1000, 100, "ms"
                        )
                finally:
                    server.terminate()

    def _build_corpus(
        self, tool: str, corpus: Corpus, case: str, runs: int, also_check: bool
    ) -> dict[str, Cost]:
        make_project, commands, search_index = TOOLS[tool]
        if tool == "Sourcebook" and also_check:
            commands = {"`sourcebook check`": [SOURCEBOOK, "check", "--strict"]} | commands
        wanted = [search_index, *(f"{one}/index.html" for one in projects.addresses(corpus))]
        return self._build(make_project(corpus), commands, case, runs, *wanted)

    def _build(
        self,
        files: dict[str, str],
        commands: dict[str, list[str]],
        case: str,
        runs: int,
        *wanted: str,
    ) -> dict[str, Cost]:
        """For each command, the run with the median CPU time. `wanted` are files of the site."""
        costs: dict[str, list[Cost]] = {name: [] for name in commands}
        for _ in range(runs):
            site, before = self._new_folder(files) / "site", 0
            for name, command in commands.items():
                costs[name].append(cost := run([command], site.parent))
                size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
                cost.output, before = size - before, size
            if missing := [path for path in wanted if not (site / path).is_file()]:
                raise SystemExit(f"{', '.join(commands)} did not write {missing[:3]}")
            shutil.rmtree(site.parent)
        medians = {
            name: sorted(listed, key=lambda one: one.cpu)[runs // 2]
            for name, listed in costs.items()
        }
        for name, cost in medians.items():
            figures = f"{cost.wall:.1f} | {cost.cpu:.1f} | {cost.memory / 1e6:,.0f}"
            print(f"| {case} | {name} | {figures} | {cost.output / 1e6:,.0f} |", flush=True)
        return medians

    def _new_folder(self, files: dict[str, str]) -> Path:
        """Each run starts in a new folder, so that no cache helps."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        projects.write(folder, files)
        return folder

    def _result(self, measure: str, figure: float, target: float, unit: str) -> None:
        shown = f"{figure:.2f}" if unit == "times" else f"{figure:,.0f}"
        verdict = "yes" if figure <= target else "no"
        self.results.append(f"| {measure} | {shown} {unit} | {target:,} {unit} | {verdict} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--records", type=int, default=4000)
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    peers = parser.add_mutually_exclusive_group()
    peers.add_argument("--alone", action="store_true", help="measure only Sourcebook")
    peers.add_argument("--all-tools", action="store_true", help="add Material and Zensical")
    args = parser.parse_args()
    tools = list(TOOLS)[: 1 if args.alone else None if args.all_tools else 2]
    print("| project | command | wall, s | CPU, s | peak memory, MB | output, MB |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        benchmark = Benchmark(Path(scratch), args.records, args.runs, tools)
        for part in args.only:
            getattr(benchmark, part)()
    print("\n| measure | now | target | met |\n|---|--:|--:|---|", *benchmark.results, sep="\n")


if __name__ == "__main__":
    main()
