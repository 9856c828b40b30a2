"""`python -m benchmarks peer`: both servers are started once, and the rows are measured on them in turn."""

import asyncio
import traceback
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import AsyncIterator, Callable
from pathlib import Path

from benchmarks.driver.stage import new_stage
from benchmarks.peer import installs, table
from benchmarks.peer.contest import Contest
from benchmarks.peer.open_webui.side import new_open_webui
from benchmarks.peer.ours import Playground
from benchmarks.peer.rows import at_rest, crowds, in_browser, replies
from benchmarks.peer.table import Line

Row = Callable[[Contest], AsyncIterator[Line]]

INSTALL = "install"
# The rows of one round run at the same time. The crowds come late: a server may stay busy with a rung that it failed.
ROUNDS: list[dict[str, Row]] = [
    {"restart": at_rest.restart},
    {"memory": at_rest.memory},
    {"first-page": in_browser.first_page},
    {"first-token": replies.first_token},
    {"open": in_browser.open_long},
    # Both mostly wait for long replies, and they count CPU time and bytes, not delays.
    {"main-thread": in_browser.main_thread, "teammate": replies.teammate},
    {"cpu": crowds.cpu},
    {"streams": crowds.streams},
    {"kill": replies.kill},
]


def add_options(parser: ArgumentParser) -> None:
    names = [INSTALL, *(name for rows in ROUNDS for name in rows)]
    group = parser.add_argument_group("options of `peer`")
    group.add_argument(
        "--peer",
        type=_peer_folder,
        metavar="DIR",
        help=f"a virtual environment with Open WebUI {installs.PEER_VERSION} (default: install one in a cache folder)",
    )
    group.add_argument("--rows", nargs="+", choices=names, default=names, metavar="ROW", help=", ".join(names))
    group.add_argument("--quick", action="store_true", help="a tenth of each size, only to see that the rows work")


async def measure(options: Namespace) -> AsyncIterator[Line]:
    venv = options.peer or await asyncio.to_thread(installs.cached_peer)
    for line in table.HEADING:
        yield line
    if set(options.rows) == {INSTALL}:
        yield await _install_size(venv)
        return
    # Neither installing nor the first start is timed, so they share the wait.
    sizing = asyncio.create_task(_install_size(venv)) if INSTALL in options.rows else None
    async with new_open_webui(venv) as peer, new_stage() as stage:
        if sizing:
            yield await sizing
        contest = Contest(peer, Playground(stage), options.quick)
        for rows in ROUNDS:
            chosen = [_lines(name, row(contest)) for name, row in rows.items() if name in options.rows]
            for lines in asyncio.as_completed(chosen):
                for line in await lines:
                    yield line


async def _install_size(venv: Path) -> Line:
    try:
        peer, ours = await asyncio.to_thread(lambda: (installs.installed_bytes(venv), installs.our_bytes()))
    except Exception as error:
        return _failure(INSTALL, error)
    return table.less_is_better("Install size", peer / 2**20, ours / 2**20, "MiB", goal=12)


async def _lines(name: str, row: AsyncIterator[Line]) -> list[Line]:
    try:
        return [line async for line in row]
    except Exception as error:
        return [_failure(name, error)]


def _failure(row: str, error: Exception) -> Line:
    traceback.print_exception(error)
    return table.failed(row, error)


def _peer_folder(text: str) -> Path:
    folder = Path(text).resolve()
    if not installs.has_peer(folder):
        raise ArgumentTypeError(f"{text} is not a virtual environment with Open WebUI {installs.PEER_VERSION}")
    return folder
