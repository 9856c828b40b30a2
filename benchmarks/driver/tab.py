"""One user's page, without a browser: the requests and socket messages of composer.js and live-replies.js."""

import json
import re
import time
from dataclasses import dataclass, field

import aiohttp

from benchmarks.driver.form_values import form_values
from benchmarks.driver.script import Script

PATIENCE_SECONDS = 120

_TIP = re.compile(r'name="tip" value="(\d+)"')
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


class Tab:
    def __init__(self, url: str, cookies: dict[str, str]) -> None:
        self._form: dict[str, str] = {}
        self._htmx_headers = {"HX-Request": "true", "X-CSRFToken": cookies["csrftoken"]}
        headers = {"Origin": url, "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
        self._http = aiohttp.ClientSession(url, headers=headers, raise_for_status=True)

    @property
    def conversation_path(self) -> str:
        return f"/c/{self._form['conversation']}/"

    async def get(self, path: str) -> str:
        async with self._http.get(path) as response:
            return await response.text()

    async def post(self, path: str, fields: dict[str, str]) -> str:
        async with self._http.post(path, data=self._form | fields, headers=self._htmx_headers) as response:
            return await response.text()

    async def load(self, path: str) -> None:
        self._form = form_values(await self.get(path))

    async def connect(self) -> None:
        self._socket = await self._http.ws_connect("/socket/", max_msg_size=0)

    async def close(self) -> None:
        await self._http.close()

    async def run(self, script: Script) -> Watched:
        """Press Run, and follow the reply to its end."""
        pressed_at = time.time()
        turns = await self.post("/run/", script.fields)
        self._form["tip"] = _TIP.findall(turns)[0]
        watched = Watched(script, int(self._form["tip"]), pressed_at)
        await self._watch(watched)
        return watched

    async def has_saved(self, watched: Watched) -> bool:
        return watched.status == "complete" and await self.get(f"/runs/{watched.run}/text/0/") == watched.script.text

    async def _watch(self, watched: Watched) -> None:
        number = None
        await self._socket.send_json({"watch": watched.run})
        while watched.status == "running":
            text = await self._socket.receive_str(timeout=PATIENCE_SECONDS)
            arrived_at, push = time.time(), json.loads(text)
            watched.socket_bytes += len(text.encode())
            is_ours = push.get("run") == watched.run
            is_patch = is_ours and "ops" in push and number is not None
            has_gap = "behind" in push or (is_patch and push["number"] - 1 > number)
            if has_gap or push.get("ended") == watched.run:
                watched.gaps += has_gap
                number = None
                await self._socket.send_json({"watch": watched.run})
            elif (is_ours and "html" in push) or (is_patch and push["number"] > number):
                number = push["number"]
                watched.pushes.append((arrived_at, text))
                watched.note_status(text)
        await self._socket.send_json({"leave": watched.run})
