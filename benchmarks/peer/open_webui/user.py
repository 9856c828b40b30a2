"""One user's Open WebUI page, without a browser."""

import json
import time
from collections.abc import Sequence
from itertools import pairwise
from typing import Any
from uuid import uuid4

import aiohttp
from playwright.async_api import BrowserContext

from benchmarks.driver.script import Script
from benchmarks.peer.open_webui.socket_io import Event, PageSocket
from benchmarks.peer.open_webui.upstream import MODEL
from benchmarks.peer.sides import Reply, Stored

# Its fastest setting: no built-in tools are described to the model.
PARAMS = {"function_calling": "legacy"}
_FEATURES = {"voice": False, "image_generation": False, "code_interpreter": False, "web_search": False, "memory": True}
_VARIABLES = {"{{USER_NAME}}": "User", "{{USER_LANGUAGE}}": "en-US", "{{CURRENT_TIMEZONE}}": "UTC"}


class OpenWebUIUser:
    def __init__(self, url: str, account: dict[str, str], model_item: object) -> None:
        self.id, self._token, self._url, self._model_item = account["id"], account["token"], url, model_item
        headers = {"Authorization": f"Bearer {self._token}", "Origin": url}
        self._http = aiohttp.ClientSession(url, headers=headers, raise_for_status=True)
        self.chat: str | None = None
        self._tip: str | None = None

    @property
    def conversation_path(self) -> str:
        return f"/c/{self.chat}"

    async def open(self) -> None:
        path = "/ws/socket.io/?EIO=4&transport=websocket"
        self.socket = PageSocket(await self._http.ws_connect(path, max_msg_size=0))
        self._session = await self.socket.sign_in(self._token)

    async def close(self) -> None:
        await self._http.close()

    async def start_over(self) -> None:
        self.chat = self._tip = None

    async def post(self, path: str, body: object) -> Any:
        async with self._http.post(path, json=body) as response:
            return await response.json()

    async def run(self, script: Script) -> Reply:
        parent, self._tip = self._tip, str(uuid4())
        body = {
            "stream": True,
            "model": MODEL,
            "model_item": self._model_item,
            "params": PARAMS,
            "features": _FEATURES,
            "variables": _VARIABLES,
            "tool_ids": [],
            "tool_servers": [],
            "chat_variables": {},
            "background_tasks": {"title_generation": True, "tags_generation": True, "follow_up_generation": True},
            "session_id": self._session,
            "id": self._tip,
            "message_ids": [{"model_id": MODEL, "message_id": self._tip, "modelIdx": 0}],
            "parent_id": parent,
            "user_message": _prompt(script) | {"parentId": parent, "childrenIds": [self._tip]},
        }
        pressed_at = time.time()
        answer = await self.post("/api/chat/completions", body | ({"chat_id": self.chat} if self.chat else {}))
        if not self.chat:
            self.chat = answer["chat_id"]
            await self.socket.emit("events:chat", {"chat_id": self.chat, "data": {"type": "join"}})
        events = [event for event in await self.events_until_done() if event.message_id == self._tip]
        return Reply(pressed_at, lambda: _shown_at(events, script))

    async def events_until_done(self) -> list[Event]:
        events = []
        while True:
            events.append(event := await self.socket.next_event())
            if event.type == "chat:message:error":
                raise RuntimeError(f"Open WebUI reported an error: {event.data}")
            if event.type == "chat:completion" and event.data.get("done"):
                return events

    async def last_reply(self) -> Stored:
        async with self._http.get(f"/api/v1/chats/{self.chat}") as response:
            message = (await response.json())["chat"]["history"]["messages"][self._tip]
        status = "failed" if message.get("error") else "complete" if message.get("done") else "unmarked"
        return Stored(message["content"], status)

    async def add_history(self, scripts: Sequence[Script]) -> None:
        messages = [message for script in scripts for message in (_prompt(script), _answer(script))]
        for earlier, later in pairwise(messages):
            earlier["childrenIds"], later["parentId"] = [later["id"]], earlier["id"]
        history = {"messages": {message["id"]: message for message in messages}, "currentId": messages[-1]["id"]}
        chat = {"title": "Long", "models": [MODEL], "history": history}
        self.chat = (await self.post("/api/v1/chats/new", {"chat": chat}))["id"]

    async def sign_in(self, context: BrowserContext) -> None:
        await self.post("/api/v1/users/user/settings/update", {"ui": {"params": PARAMS}})
        await context.add_cookies([{"name": "token", "value": self._token, "url": self._url}])
        await context.add_init_script(f"localStorage.token = {json.dumps(self._token)}")


def _message(role: str, content: str) -> dict[str, Any]:
    place: dict[str, Any] = {"id": str(uuid4()), "parentId": None, "childrenIds": []}
    return {**place, "role": role, "content": content, "timestamp": int(time.time())}


def _prompt(script: Script) -> dict[str, Any]:
    return _message("user", script.fields["prompt"]) | {"models": [MODEL]}


def _answer(script: Script) -> dict[str, Any]:
    return _message("assistant", script.text) | {"model": MODEL, "modelIdx": 0, "done": True}


def _shown_at(events: list[Event], script: Script) -> dict[int, float]:
    text = ""
    times: list[float] = []
    for event in events:
        if event.type == "response:completion" and event.data["type"] == "response.output_text.delta":
            text += event.data["delta"]
            times += [event.arrived_at] * (len(text) // script.size - len(times))
    if text != script.text:
        raise RuntimeError("Open WebUI's page does not show the script.")
    return dict(enumerate(times))
