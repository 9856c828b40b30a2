"""An HTTP server on loopback that gives canned answers and notes what it was asked. It can pose as a proxy."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Asked:
    method: str
    target: str
    headers: Message
    body: bytes


class CannedServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []
        self.answers = []
        self.before_answering = lambda: None

    def answer(self, part_of_target, body, status=200, headers=None):
        """The newest answer that matches wins. With none, the answer is a 404."""
        content = body.encode() if isinstance(body, str) else json.dumps(body).encode()
        self.answers.insert(0, (part_of_target, status, headers or {}, content))


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(Asked(self.command, self.path, self.headers, body))
        self.server.before_answering()
        matches = (answer[1:] for answer in self.server.answers if answer[0] in self.path)
        status, headers, content = next(matches, (404, {}, b'{"detail": "Not Found"}'))
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_CONNECT = respond

    def log_message(self, *arguments):
        pass


@contextmanager
def canned_server():
    with CannedServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
