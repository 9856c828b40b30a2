"""A fake upstream on loopback that plays queued answers, and can pause in the middle of one."""

import json
import queue
import select
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Steps of a stream, beside events (dicts) and raw bytes.
PAUSE = object()
RESET = object()


def chunk(*parts, finish=None, index=None, **fields):
    """A GenerateContent response. A string is a text part."""
    content = {"role": "model", "parts": [{"text": part} if isinstance(part, str) else part for part in parts]}
    candidate = {"content": content} | ({"finishReason": finish} if finish else {})
    return {"candidates": [candidate | ({} if index is None else {"index": index})], **fields}


def error(code, message, *details):
    return {"error": {"code": code, "message": message, "details": list(details)}}


def retry_in(seconds):
    return {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}


@dataclass
class Asked:
    method: str
    path: str
    headers: dict
    body: dict | None
    content: bytes = b""
    hung_up: threading.Event = field(default_factory=threading.Event)


class Upstream(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []
        self.answers = queue.SimpleQueue()
        self.resumed = threading.Semaphore(0)

    def stream(self, *steps):
        self.answers.put((200, "text/event-stream", steps))

    def say(self, text):
        self.stream(chunk(text, finish="STOP"))

    def answer(self, body, status=200):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.answers.put((status, "application/json", [content]))

    def resume(self):
        self.resumed.release()

    @property
    def last_body(self):
        return self.asked[-1].body


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def respond(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        asked = Asked(self.command, self.path, dict(self.headers), json.loads(content) if content else None, content)
        if "/models?" in self.path:
            status, content_type, steps = 404, "application/json", [b'{"detail": "Not Found"}']
        else:
            self.server.asked.append(asked)
            status, content_type, steps = self.server.answers.get(timeout=10)
        self.send_response(status)
        for name, value in {
            "Content-Type": content_type,
            "Transfer-Encoding": "chunked",
            "Connection": "close",
        }.items():
            self.send_header(name, value)
        self.end_headers()
        for step in steps:
            if step is RESET or (step is PAUSE and not self.wait_for_resume(asked)):
                return
            if step is not PAUSE:
                data = step if isinstance(step, bytes) else f"data: {json.dumps(step)}\r\n\r\n".encode()
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    def wait_for_resume(self, asked):
        while not self.server.resumed.acquire(timeout=0.01):
            if select.select([self.connection], [], [], 0)[0]:
                asked.hung_up.set()
                return False
        return True

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *arguments):
        pass


@contextmanager
def fake_upstream():
    with Upstream() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
