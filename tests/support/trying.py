"""Turning Try it on at a real server, and visiting it over HTTP and the socket."""

import re
from contextlib import contextmanager
from dataclasses import dataclass

from websockets.sync.client import connect

from tests.support.workbench import PATIENCE_SECONDS

LIMITS = {
    "total_runs": 50,
    "thread_runs": 6,
    "visitor_runs_per_hour": 10,
    "address_runs_per_hour": 100,
    "input_characters": 1000,
    "output_tokens": 500,
}


@dataclass
class OpenLink:
    path: str
    manage_url: str


def open_to_visitors(bench, **limits):
    conversation, tip = bench.position["conversation"], bench.position["tip"]
    dialog = bench.http.post(f"/share/{conversation}/{tip}/", data={"audience": "anyone"}).raise_for_status().text
    link = OpenLink(re.search(r"/s/[\w-]+/", dialog)[0], re.search(r"/try-it/[\w-]+/", dialog)[0])
    assert bench.http.post(link.manage_url, data=LIMITS | limits | {"source": tip}).status_code == 302
    return link


class Guest:
    """Signed out. `heard` is all that the server has sent them."""

    def __init__(self, server, link):
        self.server, self.url, self.heard = server, f"{link.path}try", ""
        self.http = server.client(headers={"Connection": "close"})
        self.page()

    def page(self):
        return self._note(self.http.get(self.url).raise_for_status()).text

    def send(self, prompt, after=""):
        fields = {"prompt": prompt, "after": after, "csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        return self._note(self.http.post(f"{self.url}/send", data=fields))

    @contextmanager
    def socket(self):
        url = f"{self.server.url.replace('http', 'ws')}{self.url}/socket/"
        headers = {"Cookie": f"visitor={self.http.cookies['visitor']}"}
        with connect(url, origin=self.server.url, additional_headers=headers, proxy=None) as socket:
            yield socket

    def hear(self, socket, words):
        message = ""
        while words not in message:
            message = socket.recv(PATIENCE_SECONDS)
            self.heard += message

    def _note(self, response):
        self.heard += f"{response.headers}{response.text}"
        return response
