"""A run that is someone else's HTTP call: one exchange, whose bytes go both ways as they are."""

from typing import Protocol

import httpx

from playground.gemini.errors import Failure
from playground.gemini.reply import Status
from playground.gemini.seam import Request


class Relay(Protocol):
    async def body_of(self, request: Request) -> bytes:
        """What to send. `request` is the job's, on which a budget may have put an output limit."""

    def on_answer(self, response: httpx.Response) -> None: ...

    async def on_bytes(self, chunk: bytes) -> None:
        """A piece of the answer's body, with the key not yet hidden. No more is read until this returns."""

    def on_end(self, status: Status, failure: Failure | None) -> None:
        """Called once, before the ending is saved."""
