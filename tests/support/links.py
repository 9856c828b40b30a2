"""Links on a real server, as their owner makes them and as their audience opens them."""

import json
import re
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.workbench import PATIENCE_SECONDS


def dialog_path(bench):
    return f"/share/{bench.position['conversation']}/{bench.position['tip']}/"


class Shared:
    """A new public link to the workbench's branch."""

    def __init__(self, bench, **options):
        self.bench = bench
        row = bench.http.post(dialog_path(bench), data={"audience": "anyone", **options}).raise_for_status().text
        self.path = re.search(r"/s/[\w-]+/", row)[0]
        self._revoke_path = re.search(r"/links/[\w-]+/revoke/", row)[0]

    def get(self, rest=""):
        with self.bench.server.client(verify=False) as signed_out:  # Loading certificates would take longer.
            return signed_out.get(self.path + rest)

    def revoke(self):
        self.bench.http.post(self._revoke_path).raise_for_status()

    @contextmanager
    def socket(self):
        url = self.bench.server.url
        with connect(f"{url.replace('http', 'ws')}{self.path}socket/", origin=url, proxy=None) as socket:
            yield socket


def heard_until(socket, word, **message):
    """Send the message, if any, and return all that comes up to the push that has the word."""
    if message:
        socket.send(json.dumps(message))
    heard = ""
    while word not in heard:
        heard += socket.recv(PATIENCE_SECONDS)
    return heard
