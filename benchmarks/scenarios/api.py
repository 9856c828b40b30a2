"""What the API adds to the first token: the same calls in turn, straight to the sandbox and through the server."""

import asyncio
import base64
import io
import json
import random
from argparse import Namespace
from collections.abc import AsyncIterator
from time import perf_counter

import aiohttp

from benchmarks.driver.stage import Stage, new_stage
from benchmarks.figures import Figure, percentile
from playground.connections.presets import PRESETS
from tests.support.api import STREAM

ADDED_MS = 15
WARM_UP_CALLS = 3
LARGE_BYTES = 5_000_000
PROMPT = {"text": "Write. [sandbox: chunks=5 size=20 rate=0]"}


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    async with new_stage() as stage, aiohttp.ClientSession(raise_for_status=True) as session:
        stage.server.create_user("caller", admin=True)
        preset, environment = PRESETS["google"], stage.server.env
        direct = (environment[preset.url_variable], environment[preset.key_variable])
        through = (stage.server.url, stage.server.manage("createtoken", "caller").stdout.strip())
        data = base64.b64encode(random.Random(1).randbytes(LARGE_BYTES * 3 // 4)).decode()
        clip = {"inlineData": {"mimeType": "video/mp4", "data": data}}
        for name, parts, count in (("Small body", [PROMPT], 60), ("5 MB body", [clip, PROMPT], 20)):
            body = json.dumps({"contents": [{"role": "user", "parts": parts}]}).encode()
            for _ in range(WARM_UP_CALLS):
                await _first_token_ms(session, *through, body)
            await _rest(stage)
            cpu_before, straight, relayed = stage.cpu_seconds(), [], []
            for _ in range(count):
                straight.append(await _first_token_ms(session, *direct, body))
                relayed.append(await _first_token_ms(session, *through, body))
                await _rest(stage)
            added = [ours - theirs for ours, theirs in zip(relayed, straight, strict=True)]
            yield Figure(f"{name}: first token, direct, p50", percentile(straight, 50), "ms")
            goal = {"at_most": ADDED_MS} if len(body) < LARGE_BYTES else {}
            yield Figure(f"{name}: added by the API, p50", percentile(added, 50), "ms", **goal)
            yield Figure(f"{name}: added by the API, p95", percentile(added, 95), "ms")
            yield Figure(
                f"{name}: server CPU for a whole call", (stage.cpu_seconds() - cpu_before) * 1000 / count, "ms"
            )


async def _first_token_ms(session: aiohttp.ClientSession, url: str, key: str, body: bytes) -> float:
    headers, started = {"x-goog-api-key": key, "Content-Type": "application/json"}, perf_counter()
    async with session.post(url + STREAM, data=io.BytesIO(body), headers=headers) as response:
        first = await response.content.readline()
        elapsed = perf_counter() - started
        if b"finishReason" not in first + await response.read():
            raise RuntimeError("A reply did not arrive whole.")
    return elapsed * 1000


async def _rest(stage: Stage) -> None:
    """Until the server has stored the last call, which would otherwise slow the next direct one."""
    spent = None
    while spent != (spent := stage.cpu_seconds()):  # noqa: ASYNC110
        await asyncio.sleep(0.04)
