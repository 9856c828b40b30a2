"""One user's page, without a browser: the requests of composer.js."""

import json
import re
import time

import aiohttp

from benchmarks.driver.form_values import form_values
from benchmarks.driver.script import Script
from benchmarks.driver.watching import PATIENCE_SECONDS, Watched, watch

_TIP = re.compile(r'name="tip" value="(\d+)"')


class Tab:
    def __init__(self, url: str, cookies: dict[str, str]) -> None:
        self._form: dict[str, str] = {}
        self._htmx_headers = {"HX-Request": "true", "X-CSRFToken": cookies["csrftoken"]}
        headers = {"Origin": url, "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
        self._http = aiohttp.ClientSession(url, headers=headers, raise_for_status=True)

    @property
    def conversation_path(self) -> str:
        return f"/c/{self._form['conversation']}/"

    @property
    def conversation(self) -> str:
        return self._form["conversation"]

    @property
    def tip(self) -> int:
        return int(self._form["tip"])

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
        return await self.follow(await self.start(script))

    async def start(self, script: Script) -> Watched:
        pressed_at = time.time()
        turns = await self.post("/run/", script.fields)
        self._form["tip"] = _TIP.findall(turns)[0]
        return Watched(script, int(self._form["tip"]), pressed_at)

    async def follow(self, watched: Watched) -> Watched:
        await watch(self._socket, watched)
        return watched

    async def enter(self) -> None:
        """Join those who have the conversation open, as standing.js does."""
        await self._socket.send_json({"enter": self.conversation})
        while "standing" not in await self._socket.receive_json(timeout=PATIENCE_SECONDS):
            pass

    async def follow_teammate(self, script: Script) -> tuple[Watched, int]:
        """Follow the next reply that someone else asks for, as team-news.js does. Also counts all that it took."""
        pushes = ""
        while '"grew"' not in pushes:
            pushes += await self._socket.receive_str(timeout=PATIENCE_SECONDS)
        news = await self.post(f"{self.conversation_path}news/", {"known": str(self.tip)})
        watched = Watched(script, int(_TIP.findall(json.loads(news)["turns"])[0]), time.time())
        await watch(self._socket, watched)
        return watched, len((pushes + news).encode()) + watched.socket_bytes

    async def share_live(self) -> str:
        """The path of a new public link that follows the conversation."""
        dialog = f"/share/{self._form['conversation']}/{self._form['tip']}/"
        path: str = re.findall(r"/s/[\w-]+/", await self.post(dialog, {"audience": "anyone", "updates": "live"}))[0]
        return path

    async def has_saved(self, watched: Watched) -> bool:
        return watched.status == "complete" and await self.get(f"/runs/{watched.run}/text/0/") == watched.script.text
