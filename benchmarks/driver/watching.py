"""Following a reply on a socket, as live-replies.js does."""

import json
import re
import time
from dataclasses import dataclass, field

import aiohttp

from benchmarks.driver.script import Script

PATIENCE_SECONDS = 120

_STATUS = re.compile(r'<article [^>]*data-status=\\?"([\w-]+)')


@dataclass
class Watched:
    """A reply as it reached one page. Times are `time.time()`, like the sandbox's stamps."""

    script: Script
    run: int
    pressed_at: float
    status: str = "running"
    pushes: list[tuple[float, str]] = field(default_factory=list)
    """The snapshots and patches that the page applied, and when each came."""
    socket_bytes: int = 0
    gaps: int = 0

    def note_status(self, markup: str) -> None:
        if found := _STATUS.search(markup):
            self.status = found[1]


async def watch(socket: aiohttp.ClientWebSocketResponse, watched: Watched) -> None:
    number = None
    await socket.send_json({"watch": watched.run})
    while watched.status == "running":
        text = await socket.receive_str(timeout=PATIENCE_SECONDS)
        arrived_at, push = time.time(), json.loads(text)
        watched.socket_bytes += len(text.encode())
        is_ours = push.get("run") == watched.run
        is_patch = is_ours and "ops" in push and number is not None
        has_gap = "behind" in push or (is_patch and push["number"] - 1 > number)
        if has_gap or push.get("ended") == watched.run:
            watched.gaps += has_gap
            number = None
            await socket.send_json({"watch": watched.run})
        elif (is_ours and "html" in push) or (is_patch and push["number"] > number):
            number = push["number"]
            watched.pushes.append((arrived_at, text))
            watched.note_status(text)
    await socket.send_json({"leave": watched.run})
