"""Starting an upstream, and what a server uses together with its children."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import psutil

from tests.support.server import ROOT


@asynccontextmanager
async def upstream_process(module: str, *arguments: str) -> AsyncIterator[str]:
    """Run a module whose first line of output is its URL."""
    command = [sys.executable, "-m", module, *arguments]
    process = await asyncio.create_subprocess_exec(*command, cwd=ROOT, stdout=asyncio.subprocess.PIPE)
    try:
        assert process.stdout
        url = (await process.stdout.readline()).decode().strip()
        # Given no URL, a server would call its public default.
        if not url.startswith("http://127.0.0.1:"):
            raise RuntimeError(f"{module} did not start.")
        yield url
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()


def cpu_seconds(pid: int) -> float:
    """Children that have ended count too."""
    times = [process.cpu_times() for process in _family(pid)]
    return sum(spent.user + spent.system + spent.children_user + spent.children_system for spent in times)


def resident_bytes(pid: int) -> int:
    return sum(process.memory_info().rss for process in _family(pid))


def _family(pid: int) -> list[psutil.Process]:
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]
