"""Drives the workbench of a real server over HTTP and its socket, as the page does."""

import html
import json
import re
import time
import uuid
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE_SECONDS = 30


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", markup)).split())


def eventually(check):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


class Reply:
    def __init__(self, markup):
        self.html = markup
        self.id = int(re.search(r'data-run="(\d+)"', markup)[1])
        self.status = re.search(r'data-status="([\w-]+)"', markup)[1]
        self.text = text_of(markup)


class Workbench:
    """One user's tab."""

    def __init__(self, server, username):
        self.server, self.username = server, username
        self.http = server.signed_in(username)
        self.http.headers["HX-Request"] = "true"
        self.form = {"model": "gemini-3.5-flash", "stream": "on"}
        self.start_over()

    def start_over(self):
        self.position = {"conversation": str(uuid.uuid4()), "tip": ""}

    @property
    def url(self):
        return f"/c/{self.position['conversation']}/"

    def connect_to(self, base_url, key="a-key-for-the-fake-upstream", **fields):
        values = {"name": "Fake", "base_url": base_url, "key": key, "version": "v1beta", "auth": "header", **fields}
        self.http.post("/connections/new/", data=values).raise_for_status()
        self.choose(values["name"])
        return self

    def choose(self, connection_name):
        self.form["connection"] = re.search(rf'<option value="([\w-]{{36}})"[^>]*>{connection_name}', self.page("/"))[1]
        return self

    def page(self, url=None):
        return self.http.get(url or self.url).raise_for_status().text

    def upload(self, name, content):
        chip = self.http.post("/files/upload/", files={"file": (name, content)}).raise_for_status().text
        return re.search(r'name="attachments" value="([\w-]+)"', chip)[1]

    def post(self, path, **fields):
        response = self.http.post(path, data={**self.form, **self.position, **fields})
        if tip := re.search(r'name="tip" value="(\d+)"', response.text):
            self.position["tip"] = tip[1]
        return response

    def start(self, prompt, path="/run/", **fields):
        """Press Run, and return the run's id."""
        response = self.post(path, prompt=prompt, **fields)
        assert response.status_code == 200, text_of(response.text)
        return int(self.position["tip"])

    def ask(self, prompt, **fields):
        return self.ended(self.start(prompt, **fields))

    def retry(self, reply, **fields):
        return self.ended(self.start("", f"/runs/{reply.id}/retry/", **fields))

    def refusal(self, prompt, beside, **fields):
        """Press Run, and return the error beside a field."""
        response = self.post("/run/", prompt=prompt, **fields)
        assert response.status_code == 422
        return feedback(response, beside)

    def ended(self, run_id):
        eventually(lambda: self.server.sql("SELECT 1 FROM runs_run WHERE turn_id = ? AND status != 'running'", run_id))
        return self.snapshot(run_id)

    def snapshot(self, run_id):
        with self.socket() as socket:
            socket.send(json.dumps({"watch": run_id}))
            while "html" not in (push := json.loads(socket.recv(PATIENCE_SECONDS))):
                pass
            return Reply(push["html"])

    def showing(self, run_id, text):
        """Wait until the running reply shows the text."""
        return eventually(lambda: text in (reply := self.snapshot(run_id)).text and reply)

    def raw_text(self, run_id, candidate=0):
        return self.page(f"/runs/{run_id}/text/{candidate}/")

    @contextmanager
    def socket(self):
        headers = {"Cookie": f"sessionid={self.http.cookies['sessionid']}"}
        url = f"{self.server.url.replace('http', 'ws')}/socket/"
        with connect(url, origin=self.server.url, additional_headers=headers, proxy=None, max_size=None) as socket:
            yield socket


def feedback(response, name):
    return text_of(re.search(rf'<div id="feedback-{name}"[^>]*>(.*?)</div>', response.text, re.S)[1])
