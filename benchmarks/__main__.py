"""Run the benchmarks: python -m benchmarks [NAME ...]"""

import argparse
import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable

import psutil

from benchmarks.figures import Figure
from benchmarks.peer import comparison
from benchmarks.peer.table import Line
from benchmarks.scenarios import api, evaluation, finding, growth, pages, sizes, streams, viewers

BENCHMARKS: dict[str, Callable[[argparse.Namespace], AsyncIterator[Figure | Line]]] = {
    "streams": streams.measure,
    "growth": growth.measure,
    "pages": pages.measure,
    "viewers": viewers.measure,
    "finding": finding.measure,
    "evaluation": evaluation.measure,
    "api": api.measure,
    "sizes": sizes.measure,
    "peer": comparison.measure,
}
# The comparison installs gigabytes, so it runs only when it is named.
BY_DEFAULT = [name for name in BENCHMARKS if name != "peer"]


async def meets_goals(names: list[str], options: argparse.Namespace) -> bool:
    missed = False
    for name in names:
        print(f"\n{name} ({os.cpu_count()} cores, {psutil.cpu_percent(0.5):.0f}% busy beforehand)", flush=True)
        async for figure in BENCHMARKS[name](options):
            print(f"  {figure}", flush=True)
            missed |= figure.misses_goal
    return not missed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Exits with 1 if a goal is missed.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)} (default: all but peer)")
    parser.add_argument("--streams", type=int, default=200, help="replies at once in `streams` (default: %(default)s)")
    parser.add_argument("--processes", type=int, metavar="N", help="serve `streams` from N, on PostgreSQL and Redis")
    parser.add_argument("--cells", type=int, default=10_000, help="cells in `evaluation` (default: %(default)s)")
    parser.add_argument("--jobs", nargs="+", choices=sizes.JOBS, help="parts of `sizes` (default: all)")
    comparison.add_options(parser)
    options = parser.parse_args()
    if options.cells < 1000:
        parser.error("--cells must be at least 1000")
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    if options.processes is not None and options.processes < 1:
        parser.error("--processes must be at least 1")
    if options.streams < 1:
        parser.error("--streams must be at least 1")
    sys.exit(0 if asyncio.run(meets_goals(options.names or BY_DEFAULT, options)) else 1)


if __name__ == "__main__":
    main()
