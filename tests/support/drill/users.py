"""A user of the drill, who knows only what a browser or a webhook's sender would."""

import itertools
import json
import re
import time
import uuid
from contextlib import suppress

import httpx
from websockets.exceptions import WebSocketException

from tests.support.deliveries import ServedInbox, event, signed
from tests.support.drill.record import Accepted
from tests.support.drill.upstream import MIDDLE
from tests.support.workbench import Workbench

PATIENCE_SECONDS = 180
AGAIN_SECONDS = 0.2


class User:
    """Commands go to one server and sockets to another, where there are two."""

    def __init__(self, name, servers, upstream, receiver, record):
        self.name, self.record = name, record
        servers[0].create_user(name, admin=True)
        self.bench = Workbench(servers[0], name).connect_to(upstream.url)
        self.viewer = Workbench(servers[-1], name)
        self.inbox = ServedInbox(servers[-1], name)
        events = ["interaction.completed", "interaction.failed"]
        self.bench.http.post("/webhooks/new/", data={"uri": receiver.url, "events": events, "deliverer": "local"})
        for client in (self.bench.http, self.viewer.http, self.inbox.sender):
            client.timeout = PATIENCE_SECONDS
        self._numbers = itertools.count(1)
        self.latest = None
        self.is_leaving = False

    def send(self, manner, position=None):
        """Press Run. Returns None if the prompt was not accepted. `position` moves on to the reply."""
        prompt, deaths = f"{manner} {self.name}-{next(self._numbers)}", self.record.deaths_and_returns
        position = position or self.new_position()
        answer = self._post(self.bench.http, "/run/", data={**self.bench.form, **position, "prompt": prompt})
        if not answer:
            # The page would be reloaded: the prompt may have been stored although its answer was lost.
            position.update(self.new_position())
            return None
        position["tip"] = re.search(r'name="tip" value="(\d+)"', answer.text)[1]
        accepted = Accepted(self.name, prompt, int(position["tip"]))
        self.record.accepted.append(accepted)
        accepted.may_be_cut |= deaths != self.record.deaths_and_returns or deaths % 2 == 1
        return accepted

    @staticmethod
    def new_position():
        return {"conversation": str(uuid.uuid4()), "tip": ""}

    def upload(self):
        content = f"A file of {self.name}, number {next(self._numbers)}.\n".encode() * 100
        if answer := self._post(self.bench.http, "/files/upload/", files={"file": ("notes.txt", content)}):
            self.record.uploads.append(
                (self, re.search(r'name="attachments" value="([\w-]+)"', answer.text)[1], content)
            )
        return bool(answer)

    def be_delivered_to(self):
        body, message_id = event(), f"msg_{self.name}_{next(self._numbers)}"
        headers = signed(self.inbox.secret, body, message_id)
        if answer := self._post(self.inbox.sender, self.inbox.url, content=body, headers=headers):
            self.record.acknowledged.append(message_id)
        return bool(answer)

    def _post(self, client, url, **content):
        try:
            answer = client.post(url, **content)
        except httpx.TransportError:
            return None
        if answer.status_code != 200:
            self.record.refusals.append(answer)
            return None
        return answer

    def watch(self, accepted):
        """Until the reply ends on the socket. Like a page, it asks again only after a gap or a reconnection."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (accepted.status_seen or self.is_leaving):
            with suppress(OSError, WebSocketException), self.viewer.socket() as socket:
                self._follow(socket, accepted, deadline)
            if not accepted.status_seen:
                assert time.monotonic() < deadline, f"The end of {accepted} never reached its watcher."
                time.sleep(AGAIN_SECONDS)

    def _follow(self, socket, accepted, deadline):
        number, has_stopped = None, accepted.manner != "stalls"
        socket.send(ask := json.dumps({"watch": accepted.run}))
        while not (accepted.status_seen or self.is_leaving) and time.monotonic() < deadline:
            if accepted.saw_middle and not has_stopped:
                has_stopped = self._stop(accepted)
            try:
                push = json.loads(socket.recv(AGAIN_SECONDS))
            except TimeoutError:
                continue
            is_patch = push.get("run") == accepted.run and "ops" in push
            has_gap = is_patch and number is not None and push["number"] > number + 1
            if push.get("behind") or push.get("ended") == accepted.run or has_gap:
                number = None
                socket.send(ask)
            elif push.get("run") == accepted.run:
                assert not push.get("gone"), f"{accepted} is gone."
                if not is_patch or push["number"] - 1 == number:
                    number = push["number"]
                    _note(accepted, push.get("html") or str(push["ops"]))

    def _stop(self, accepted):
        try:
            answer = self.viewer.http.post(f"/runs/{accepted.run}/stop/")
        except httpx.TransportError:
            return False
        if not answer.is_success:
            self.record.refusals.append(answer)
        return answer.is_success


def _note(accepted, shown):
    accepted.saw_middle |= f"{MIDDLE} of" in shown
    accepted.saw_unsaved |= "not saved yet" in shown
    if (status := re.search(r'data-status="([\w-]+)"', shown)) and status[1] != "running":
        accepted.status_seen = status[1]
