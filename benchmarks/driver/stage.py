"""`manage.py serve` on a new data folder, with a sandbox in a process of its own as its upstream."""

import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from benchmarks.driver import processes
from benchmarks.driver.script import Script
from benchmarks.driver.tab import Tab
from playground.connections.presets import PRESETS
from tests.support import services
from tests.support.server import MANAGE, Server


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
        return processes.cpu_seconds(self.server.process.pid)

    def resident_bytes(self) -> int:
        return processes.resident_bytes(self.server.process.pid)

    def stored_bytes(self) -> int:
        """The database's pages that are in use."""
        if self.server.env.get("DATABASE_URL"):
            return int(self.server.sql("SELECT pg_database_size(current_database())")[0][0])
        pages, free, size = (
            self.server.sql(f"PRAGMA {name}")[0][0] for name in ("page_count", "freelist_count", "page_size")
        )
        return int((pages - free) * size)


@asynccontextmanager
async def new_stage(workers: int | None = None) -> AsyncIterator[Stage]:
    """With `workers`, that many processes serve, on PostgreSQL and Redis."""
    key, preset = secrets.token_hex(16), PRESETS["google"]
    async with AsyncExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="playground-benchmark-")))
        url = await cleanup.enter_async_context(sandbox_process(key))
        env = {preset.key_variable: key, preset.url_variable: url}
        if workers:
            env["DATABASE_URL"] = cleanup.enter_context(services.postgres()).url
            env["REDIS_URL"] = cleanup.enter_context(services.redis()).url
        server = Server(folder / "data", env)
        server.start([*MANAGE, "serve", f"--port={server.port}", f"--workers={workers or 1}"])
        cleanup.callback(server.stop)
        sandbox = aiohttp.ClientSession(url, headers={"x-goog-api-key": key}, raise_for_status=True)
        yield Stage(server, await cleanup.enter_async_context(sandbox), cleanup)


def sandbox_process(key: str) -> AbstractAsyncContextManager[str]:
    return processes.upstream_process("playground.sandbox", "--key", key)
