"""Run the benchmarks: python -m benchmarks [NAME ...]"""

import argparse
import asyncio
import os
import sys

import psutil

from benchmarks.scenarios import api, evaluation, finding, growth, pages, streams, viewers

BENCHMARKS = {
    "streams": streams.measure,
    "growth": growth.measure,
    "pages": pages.measure,
    "viewers": viewers.measure,
    "finding": finding.measure,
    "evaluation": evaluation.measure,
    "api": api.measure,
}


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
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--streams", type=int, default=200, help="replies at once in `streams` (default: %(default)s)")
    parser.add_argument("--cells", type=int, default=10_000, help="cells in `evaluation` (default: %(default)s)")
    options = parser.parse_args()
    if options.cells < 1000:
        parser.error("--cells must be at least 1000")
    if unknown := [name for name in options.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark called {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    if options.streams < 1:
        parser.error("--streams must be at least 1")
    sys.exit(0 if asyncio.run(meets_goals(options.names or list(BENCHMARKS), options)) else 1)


if __name__ == "__main__":
    main()
