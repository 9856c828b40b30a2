"""The sandbox's scripted replies as an OpenAI-style stream, which is what Open WebUI reads.

It runs in a process of its own on the sandbox's HTTP server, and likewise encodes, writes and stamps each chunk.
"""

import asyncio
import json
import re
import socket
import time

from aiohttp import web

from playground.sandbox import scripted_text

MODEL = "scripted"

_stamps: dict[str, list[float]] = {}


async def _models(request: web.Request) -> web.Response:
    return web.json_response({"object": "list", "data": [{"id": MODEL, "object": "model", "owned_by": "openai"}]})


async def _read_stamps(request: web.Request) -> web.Response:
    return web.json_response({"stamps": _stamps[request.match_info["seed"]]})


def _event(delta: dict[str, str], finish_reason: str | None = None) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "model": MODEL, "choices": [choice]}
    return f"data: {json.dumps(chunk)}\n\n".encode()


async def _complete(request: web.Request) -> web.StreamResponse:
    asked = dict(re.findall(r"(\w+)=(\w+)", (await request.json())["messages"][-1]["content"]))
    seed, chunks, size, rate = (int(asked[name]) for name in ("seed", "chunks", "size", "rate"))
    text = scripted_text(seed, chunks, size, asked["shape"])
    stamps = _stamps[asked["seed"]] = []
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    started = time.monotonic()
    try:
        for index in range(chunks):
            if rate and index:
                await asyncio.sleep(started + index / rate - time.monotonic())
            stamps.append(time.time())
            await response.write(_event({"content": text[index * size : (index + 1) * size]}))
        await response.write_eof(_event({}, "stop") + b"data: [DONE]\n\n")
    except ConnectionError:
        pass  # The reader was killed.
    return response


def main() -> None:
    app = web.Application()
    app.router.add_get("/v1/models", _models)
    app.router.add_post("/v1/chat/completions", _complete)
    app.router.add_get("/stamps/{seed}", _read_stamps)
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    web.run_app(app, sock=listener, print=None, access_log=None, shutdown_timeout=1)


if __name__ == "__main__":
    main()
