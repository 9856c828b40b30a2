"""`manage.py serve` on a new data folder, with a sandbox in a process of its own as its upstream."""

import asyncio
import secrets
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import psutil

from benchmarks.driver.script import Script
from benchmarks.driver.tab import Tab
from playground.connections.presets import PRESETS
from tests.support.server import ROOT, Server


@dataclass(frozen=True)
class Stage:
    server: Server
    _sandbox: aiohttp.ClientSession
    _cleanup: AsyncExitStack

    def new_user(self) -> dict[str, str]:
        """The cookies of a new account's session."""
        name = f"user-{secrets.token_hex(6)}"
        self.server.create_user(name)
        cookies: dict[str, str] = self.server.cookies(name)
        return cookies

    async def open_tab(self) -> Tab:
        """A new user, with the page loaded and its socket open."""
        tab = Tab(self.server.url, self.new_user())
        self._cleanup.push_async_callback(tab.close)
        await tab.load("/")
        await tab.connect()
        return tab

    async def stamps(self, script: Script) -> list[float]:
        """When the sandbox wrote each chunk."""
        async with self._sandbox.get(f"/sandbox/stamps/{script.seed}") as response:
            stamps: list[float] = (await response.json())["stamps"]
        return stamps

    def cpu_seconds(self) -> float:
        """Of the server and all its children, living or ended."""
        times = [process.cpu_times() for process in self._processes()]
        return sum(spent.user + spent.system + spent.children_user + spent.children_system for spent in times)

    def resident_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._processes())

    def stored_bytes(self) -> int:
        """The database's pages that are in use."""
        pages, free, size = (
            self.server.sql(f"PRAGMA {name}")[0][0] for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)

    def _processes(self) -> list[psutil.Process]:
        assert self.server.process
        server = psutil.Process(self.server.process.pid)
        return [server, *server.children(recursive=True)]


@asynccontextmanager
async def new_stage() -> AsyncIterator[Stage]:
    key, preset = secrets.token_hex(16), PRESETS["google"]
    async with AsyncExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="playground-benchmark-")))
        url = await cleanup.enter_async_context(_sandbox(key))
        server = cleanup.enter_context(Server(folder / "data", {preset.key_variable: key, preset.url_variable: url}))
        sandbox = aiohttp.ClientSession(url, headers={"x-goog-api-key": key}, raise_for_status=True)
        yield Stage(server, await cleanup.enter_async_context(sandbox), cleanup)


@asynccontextmanager
async def _sandbox(key: str) -> AsyncIterator[str]:
    command = [sys.executable, "-m", "playground.sandbox", "--key", key]
    process = await asyncio.create_subprocess_exec(*command, cwd=ROOT, stdout=asyncio.subprocess.PIPE)
    try:
        assert process.stdout
        url = (await process.stdout.readline()).decode().strip()
        # Given no URL, the server would call Google.
        if not url.startswith("http://127.0.0.1:"):
            raise RuntimeError("The sandbox did not start.")
        yield url
    finally:
        if process.returncode is None:
            process.terminate()
        await process.wait()
