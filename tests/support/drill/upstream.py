"""An upstream that does what each prompt names, so that the drill knows every word that it should have sent."""

import json
import socket
import struct
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random

from tests.support.imports import PNG
from tests.support.upstream import chunk

WORDS = ["alpha", "naïve", "天气", "🙂", "a\u2028b", "<b>", "&amp;", "**bold**", "`code`", "end.\n\n"]
MIDDLE = "Halfway"
FLOOD_EVENTS = 3000
# More than a socket's buffers and the server's outbox hold together.
TORRENT_EVENTS, TORRENT_EVENT_CHARACTERS = 150, 50_000
# The status of a reply whose server stayed up. The user stops a reply that stalls.
STATUS_OF_MANNER = {
    **dict.fromkeys(("steady", "draws", "floods", "torrent"), "complete"),
    **{"stalls": "stopped", "resets": "interrupted", "garbage": "failed"},
}


def pieces_of(prompt):
    """The text before the upstream's manner shows, and the text after. A prompt is a manner and a name."""
    manner, chance = prompt.split()[0], Random(prompt)
    opening = [f"{chance.choice(WORDS)} " for _ in range(chance.randint(2, 8))] + [f"{MIDDLE} of {prompt}. "]
    if STATUS_OF_MANNER[manner] != "complete":
        return opening, []
    if manner == "torrent":
        return opening, [f"{at}{'x' * TORRENT_EVENT_CHARACTERS}\n\n" for at in range(TORRENT_EVENTS)]
    count = FLOOD_EVENTS if manner == "floods" else chance.randint(2, 8)
    return opening, [f"{at}{chance.choice(WORDS)} " for at in range(count)]


class MoodyUpstream(ThreadingHTTPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.prompts = []
        self.may_go_on = threading.Event()
        """While it is clear, the reply to a prompt that says "held" waits at its middle."""
        self.may_go_on.set()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.send_error(404)

    def do_POST(self):
        self.close_connection = True
        # A killed server hangs up at any point.
        with suppress(OSError, json.JSONDecodeError):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.play(body["contents"][-1]["parts"][-1]["text"])

    def play(self, prompt):
        self.server.prompts.append(prompt)
        manner, (opening, rest) = prompt.split()[0], pieces_of(prompt)
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n")
        self.wfile.write(b"Connection: close\r\n\r\n")
        self.say(opening, pause=0.03)
        if " held " in prompt:
            self.server.may_go_on.wait()
        if manner == "stalls":
            self.rfile.read(1)
        elif manner == "resets":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.rfile.close()
            self.connection.close()
        elif manner == "garbage":
            self.send(b"data: <" + Random(prompt).randbytes(2000) + b"\n\n")
            self.send(b"")
        else:
            if manner == "draws":
                self.event(chunk({"inlineData": {"mimeType": "image/png", "data": PNG}}))
            self.say(rest, pause=0 if manner == "floods" else 0.02)
            self.event(chunk("", finish="STOP"))
            self.send(b"")

    def say(self, pieces, pause):
        for piece in pieces:
            self.event(chunk(piece))
            time.sleep(pause)

    def event(self, response):
        self.send(f"data: {json.dumps(response, ensure_ascii=False)}\r\n\r\n".encode())

    def send(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *arguments):
        pass


@contextmanager
def moody_upstream():
    with MoodyUpstream() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.may_go_on.set()
            server.shutdown()
