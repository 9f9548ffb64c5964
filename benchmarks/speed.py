"""Builds the same pages with Sourcebook and three other tools, and prints what each costs."""

import argparse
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
# Each tool's project, its commands, and the file that shows that it wrote a search index.
TOOLS = {
    "Sourcebook": (
        projects.sourcebook_project,
        [[SOURCEBOOK, "build", "--strict"]],
        "assets/sourcebook/search/manifest.json",
    ),
    "MkDocs Material": (
        projects.mkdocs_project,
        [[str(BIN / "mkdocs"), "build", "--quiet"]],
        "search/search_index.json",
    ),
    "Zensical": (projects.mkdocs_project, [[str(BIN / "zensical"), "build"]], "search.json"),
    "Hugo with Pagefind": (
        projects.hugo_project,
        [
            [str(BIN / "hugo"), "--destination", "site"],
            [sys.executable, "-m", "pagefind", "--site", "site"],
        ],
        "pagefind/pagefind-entry.json",
    ),
}


def show(name: str, cost: Cost, output: str = "") -> None:
    print(
        f"| {name} | {cost.wall:.1f} | {cost.cpu:.1f} | {cost.memory / 1e6:.0f} | {output} |",
        flush=True,
    )


def median_cost(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.cpu)[len(costs) // 2]


def cold_builds(tool: str, corpus: Corpus, scratch: Path, runs: int) -> None:
    make_project, commands, search_index = TOOLS[tool]
    files, costs = make_project(corpus), []
    for _ in range(runs):
        folder = Path(tempfile.mkdtemp(dir=scratch))  # A new one, so that no cache helps.
        projects.write(folder, files)
        costs.append(run(commands, folder))
        wanted = [search_index, *(f"{one}/index.html" for one in projects.addresses(corpus))]
        if missing := [path for path in wanted if not (folder / "site" / path).is_file()]:
            raise SystemExit(f"{tool} did not write {missing[:3]}")
    size = sum(path.stat().st_size for path in (folder / "site").rglob("*") if path.is_file())
    show(f"{tool}, {len(corpus.parts):,} records", median_cost(costs), f"{size / 1e6:.0f}")
    if tool == "Sourcebook":
        checks = [run([[SOURCEBOOK, "check", "--strict"]], folder) for _ in range(runs)]
        show(f"`sourcebook check`, {len(corpus.parts):,} records", median_cost(checks))


def previews(tool: str, corpus: Corpus, scratch: Path) -> None:
    folder, port = Path(tempfile.mkdtemp(dir=scratch)), free_port()
    projects.write(folder, TOOLS[tool][0](corpus))
    if tool == "Sourcebook":
        command, times = [SOURCEBOOK, "serve", "--port", str(port)], 7
        chapter, record = "content/report/1-section.md", "records/parts/part-1.yml"
    else:
        command, times = (
            [str(BIN / "mkdocs"), "serve", "--livereload", "--dev-addr", f"127.0.0.1:{port}"],
            1,
        )
        chapter, record = "docs/report/1-section.md", "docs/records/parts/part-1.md"
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            seconds = [
                median(edit_to_page(folder / file, f"http://127.0.0.1:{port}/{page}/", times))
                for file, page in ((chapter, "report/1-section"), (record, "records/parts/part-1"))
            ]
        finally:
            server.terminate()
    print(f"| {tool} | {seconds[0] * 1000:,.0f} | {seconds[1] * 1000:,.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=4000)
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    parser.add_argument("--alone", action="store_true", help="measure only Sourcebook")
    args = parser.parse_args()
    tools = ["Sourcebook"] if args.alone else list(TOOLS)
    corpus = make_corpus(args.records)
    with tempfile.TemporaryDirectory() as scratch:
        print("| build | wall, s | CPU, s | peak memory, MB | output, MB |\n|---|--:|--:|--:|--:|")
        for tool in tools:
            cold_builds(tool, corpus, Path(scratch), args.runs)
        cold_builds("Sourcebook", make_corpus(args.records * 10), Path(scratch), 1)
        print("\n| from save to served page | chapter, ms | record, ms |\n|---|--:|--:|")
        for tool in tools[:2]:
            previews(tool, corpus, Path(scratch))


if __name__ == "__main__":
    main()
