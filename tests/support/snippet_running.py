"""Runs scripts against a server on loopback that records what they send."""

import base64
import json
import os
import subprocess
import sys
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

NODE_MODULES = Path(__file__).parents[2] / ".node" / "node_modules"
ANSWER = ("你好\u2028", "world")
PICTURE, SAMPLES = b"\x89PNG picture", (b"\x01\x02", b"\x03\x04")

# Starting an SDK costs more than a case does, so one process runs them all, each in its folder and without waiting.
_PYTHON_BATCH = """
import contextlib, os, runpy, sys, time
time.sleep = lambda seconds: None
for folder in sys.argv[1:]:
    os.chdir(folder)
    with open("printed", "w", encoding="utf-8") as printed, contextlib.redirect_stdout(printed):
        runpy.run_path("request.py")
"""
_NODE_BATCH = """
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";
timers.setTimeout = async () => {};
syncBuiltinESMExports();
process.stdout.write = (text) => fs.appendFileSync("printed", text) ?? true;
for (const folder of process.argv.slice(1)) {
  process.chdir(folder);
  await import(`${folder}/request.mjs`);
}
"""
_BASH_BATCH = 'sleep() { :; }; export -f sleep; for folder; do cd "$folder" && bash request.sh > printed || exit; done'
_BATCHES = {
    "python": [sys.executable, "-c", _PYTHON_BATCH],
    "node": ["node", "--input-type=module", "-e", _NODE_BATCH],
    "bash": ["bash", "-c", _BASH_BATCH, "batch"],
}


def run_scripts(runner, folders, variables):
    environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **variables}
    done = subprocess.run([*_BATCHES[runner], *folders], env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr[-3000:]


def _answers(path, is_streamed, saves):
    media = [("image/png", PICTURE)] if "picture" in saves else []
    media += [("audio/L16;codec=pcm;rate=16000", piece) for piece in SAMPLES if "audio" in saves]
    media = [(mime_type, base64.b64encode(data).decode()) for mime_type, data in media]
    if "/models/" in path:
        parts = [{"text": "unprinted", "thought": True}, *({"text": text} for text in ANSWER)]
        parts += [{"inlineData": {"mimeType": mime_type, "data": data}} for mime_type, data in media]
        groups = [[part] for part in parts] if is_streamed else [parts]
        return [{"candidates": [{"content": {"role": "model", "parts": group}}]} for group in groups]
    items = [{"type": "text", "text": text} for text in ANSWER]
    items += [{"type": mime_type[:5], "mime_type": mime_type, "data": data} for mime_type, data in media]
    done = {"id": "v1_new", "status": "completed"}
    if not is_streamed:
        return [done | {"steps": [{"type": "model_output", "content": items}]}]
    return [
        {"event_type": "step.start", "index": 0, "step": {"type": "model_output", "content": items[:1]}},
        *({"event_type": "step.delta", "index": 0, "delta": item} for item in items[1:]),
        {"event_type": "interaction.completed", "interaction": done},
    ]


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        _, case, path = self.path.split("/", 2)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests[case].append(SimpleNamespace(path=path, headers=self.headers, body=body))
        is_streamed = "alt=sse" in path or body.get("stream")
        answers = _answers(path, is_streamed, self.server.saves.get(case, ()))
        if body.get("background"):
            answers = [{"id": "v1_new", "status": "in_progress"}]
        texts = [json.dumps(answer, ensure_ascii=False) for answer in answers]
        texts += ["[DONE]"] if body.get("stream") else []
        data = ("".join(f"data: {text}\r\n\r\n" for text in texts) if is_streamed else texts[0]).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_streamed else "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = respond

    def log_message(self, *arguments):
        pass


@contextmanager
def recording_server():
    """The first segment of a path names the case. `saves` says which media each case is answered with."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.saves = defaultdict(list), {}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
