"""The playground's side of the comparison."""

import asyncio
import secrets
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from playwright.async_api import BrowserContext

from benchmarks.driver.screen import shown_at
from benchmarks.driver.script import Script
from benchmarks.driver.stage import Stage
from benchmarks.driver.tab import Tab
from benchmarks.driver.watching import PATIENCE_SECONDS
from benchmarks.peer.sides import Controls, Reply, Stored, opened


class PlaygroundUser:
    def __init__(self, stage: Stage) -> None:
        name = f"user-{secrets.token_hex(6)}"
        self.id: int = stage.server.create_user(name)
        self._server, self._url, self._cookies = stage.server, stage.server.url, stage.server.cookies(name)
        self.tab = Tab(self._url, self._cookies)

    @property
    def conversation_path(self) -> str:
        return self.tab.conversation_path

    async def open(self) -> None:
        await self.start_over()
        await self.tab.connect()

    async def close(self) -> None:
        await self.tab.close()

    async def start_over(self) -> None:
        await self.tab.load("/")

    async def run(self, script: Script) -> Reply:
        watched = await self.tab.run(script)
        return Reply(watched.pressed_at, lambda: shown_at(watched))

    async def last_reply(self) -> Stored:
        async with asyncio.timeout(PATIENCE_SECONDS):
            while (status := self._status()) == "running":  # noqa: ASYNC110 - another process ends it
                await asyncio.sleep(0.5)
        return Stored(await self.tab.get(f"/runs/{self.tab.tip}/text/0/"), status)

    async def add_history(self, scripts: Sequence[Script]) -> None:
        for script in scripts:
            await self.tab.run(script)

    async def sign_in(self, context: BrowserContext) -> None:
        await context.add_cookies(
            [{"name": name, "value": text, "url": self._url} for name, text in self._cookies.items()]
        )

    def _status(self) -> str:
        status: str = self._server.sql("SELECT status FROM runs_run WHERE turn_id = ?", self.tab.tip)[0][0]
        return status


class Playground:
    controls = Controls("#id_prompt", "Control+Enter", "article.reply", "article.reply[data-status=complete]")

    def __init__(self, stage: Stage) -> None:
        self._stage, self.server = stage, stage.server

    @asynccontextmanager
    async def users(self, count: int) -> AsyncIterator[Sequence[PlaygroundUser]]:
        users = [PlaygroundUser(self._stage) for _ in range(count)]
        async with opened(users):
            yield users

    async def stamps(self, script: Script) -> list[float]:
        return await self._stage.stamps(script)

    async def teammate_bytes(self, script: Script) -> int:
        async with self.users(2) as (owner, teammate):
            await owner.run(Script(seed=0, chunks=5))
            sharing = {"team": self._new_team(owner, teammate), "access": "edit"}
            await owner.tab.post(f"/conversations/{owner.tab.conversation}/team/", sharing)
            await teammate.tab.load(owner.conversation_path)
            await teammate.tab.enter()
            (watched, size), _ = await asyncio.gather(teammate.tab.follow_teammate(script), owner.run(script))
        shown_at(watched)  # Raises unless the teammate saw the whole text.
        return size

    def _new_team(self, owner: PlaygroundUser, editor: PlaygroundUser) -> str:
        team = uuid.uuid4()
        self.server.sql("INSERT INTO teams_team (id, name, created_at) VALUES (?, 'Team', datetime('now'))", team.hex)
        enrol = "INSERT INTO teams_membership (team_id, user_id, role, joined_at) VALUES (?, ?, ?, datetime('now'))"
        for user, role in ((owner, "owner"), (editor, "editor")):
            self.server.sql(enrol, team.hex, user.id, role)
        return str(team)
