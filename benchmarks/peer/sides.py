"""What the rows ask of a product. Each row is written once, against this."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from subprocess import Popen
from typing import Protocol

from playwright.async_api import BrowserContext

from benchmarks.driver.script import Script


@dataclass(frozen=True)
class Reply:
    pressed_at: float
    shown_at: Callable[[], dict[int, float]]
    """When each chunk reached the page, by its index. It is worked out afterwards, so as not to slow the client."""


@dataclass(frozen=True)
class Stored:
    text: str
    status: str


@dataclass(frozen=True)
class Controls:
    """How to use the page: CSS selectors, and the key that sends."""

    composer: str
    send_key: str
    reply: str
    ended_reply: str


class Server(Protocol):
    url: str
    process: Popen[bytes]

    def start(self) -> object: ...
    def stop(self) -> object: ...
    def kill(self) -> None: ...


class User(Protocol):
    """An ordinary account with one page open, on a new conversation at first."""

    @property
    def conversation_path(self) -> str: ...

    async def open(self) -> None: ...
    async def close(self) -> None: ...
    async def start_over(self) -> None: ...
    async def run(self, script: Script) -> Reply: ...
    async def last_reply(self) -> Stored: ...
    async def add_history(self, scripts: Sequence[Script]) -> None: ...
    async def sign_in(self, context: BrowserContext) -> None: ...


class Side(Protocol):
    @property
    def server(self) -> Server: ...
    @property
    def controls(self) -> Controls: ...

    def users(self, count: int) -> AbstractAsyncContextManager[Sequence[User]]: ...
    async def stamps(self, script: Script) -> list[float]: ...
    async def teammate_bytes(self, script: Script) -> int:
        """All that a member of a shared conversation is sent while its owner gets this reply."""


@asynccontextmanager
async def opened(users: Sequence[User]) -> AsyncIterator[None]:
    try:
        for user in users:
            await user.open()
        yield
    finally:
        await asyncio.gather(*(user.close() for user in users))
