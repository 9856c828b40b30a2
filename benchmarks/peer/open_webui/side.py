"""Open WebUI's side of the comparison."""

import asyncio
import secrets
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any

import aiohttp

from benchmarks.driver.processes import upstream_process
from benchmarks.driver.script import Script
from benchmarks.peer.open_webui import upstream
from benchmarks.peer.open_webui.server import ADMIN_EMAIL, OpenWebUIServer
from benchmarks.peer.open_webui.user import OpenWebUIUser
from benchmarks.peer.sides import Controls, opened


class OpenWebUI:
    controls = Controls("#chat-input", "Enter", "#response-content-container", "#continue-response-button")

    def __init__(self, server: OpenWebUIServer, upstream_url: str) -> None:
        self.server, self._upstream_url = server, upstream_url
        self._admin_headers: dict[str, str] = {}
        # Accounts are used again, since each new one costs a password hash.
        self._spare_accounts: list[dict[str, str]] = []

    async def sign_in_as_admin(self) -> None:
        credentials = {"email": ADMIN_EMAIL, "password": self.server.password}
        admin = await self._call("POST", f"{self.server.url}/api/v1/auths/signin", credentials)
        self._admin_headers = {"Authorization": f"Bearer {admin['token']}"}

    @asynccontextmanager
    async def users(self, count: int) -> AsyncIterator[Sequence[OpenWebUIUser]]:
        accounts, self._spare_accounts = self._spare_accounts[:count], self._spare_accounts[count:]
        accounts += await asyncio.gather(*(self._new_account() for _ in range(count - len(accounts))))
        models = (await self._call("GET", f"{self.server.url}/api/models"))["data"]
        [model_item] = [model for model in models if model["id"] == upstream.MODEL]
        users = [OpenWebUIUser(self.server.url, account, model_item) for account in accounts]
        async with opened(users):
            yield users
        # Events go to every page of a user, so one whose reply may still be running is not used again.
        self._spare_accounts += accounts

    async def stamps(self, script: Script) -> list[float]:
        stamps: list[float] = (await self._call("GET", f"{self._upstream_url}/stamps/{script.seed}"))["stamps"]
        return stamps

    async def teammate_bytes(self, script: Script) -> int:
        async with self.users(2) as (owner, teammate):
            await owner.run(Script(seed=0, chunks=5))
            mode = {"share_mode": "continue"}
            grants = [{"principal_type": "user", "principal_id": teammate.id, "permission": "read"}]
            await owner.post(f"/api/v1/chats/{owner.chat}/share", mode)
            await owner.post(f"/api/v1/chats/shared/{owner.chat}/access/update", mode | {"access_grants": grants})
            await teammate.socket.call("events:chat", {"chat_id": owner.chat, "data": {"type": "join"}})
            events, _ = await asyncio.gather(teammate.events_until_done(), owner.run(script))
        if events[-1].size < len(script.text):
            raise RuntimeError("Open WebUI's teammate did not get the whole text.")
        return sum(event.size for event in events)

    async def _new_account(self) -> dict[str, str]:
        name = f"user-{secrets.token_hex(6)}"
        fields = {"name": name, "email": f"{name}@example.com", "password": self.server.password, "role": "user"}
        account: dict[str, str] = await self._call("POST", f"{self.server.url}/api/v1/auths/add", fields)
        return account

    async def _call(self, method: str, url: str, body: object = None) -> Any:
        async with aiohttp.request(
            method, url, json=body, headers=self._admin_headers, raise_for_status=True
        ) as answer:
            return await answer.json()


@asynccontextmanager
async def new_open_webui(venv: Path) -> AsyncIterator[OpenWebUI]:
    async with AsyncExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="playground-peer-")))
        upstream_url = await cleanup.enter_async_context(upstream_process(upstream.__name__))
        server = OpenWebUIServer(venv, folder, upstream_url)
        cleanup.callback(server.kill)
        await asyncio.to_thread(server.start)
        side = OpenWebUI(server, upstream_url)
        await side.sign_in_as_admin()
        yield side
