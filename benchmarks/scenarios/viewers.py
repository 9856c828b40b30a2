"""A room full of people watching one standard reply through a live link."""

import asyncio
import json
import time
from argparse import Namespace
from collections.abc import AsyncIterator

import aiohttp

from benchmarks.driver.screen import shown_at
from benchmarks.driver.script import Script
from benchmarks.driver.stage import new_stage
from benchmarks.driver.watching import PATIENCE_SECONDS, Watched, watch
from benchmarks.figures import Figure, percentile
from benchmarks.scenarios.streams import P95_DELAY_MS

VIEWERS = 500
# Far more than the buffers between the server and a viewer hold.
UNREAD_PAGES = 1000


async def measure(options: Namespace) -> AsyncIterator[Figure]:
    async with new_stage() as stage:
        presenter = await stage.open_tab()
        await presenter.run(Script(seed=0, rate=2000))
        path = f"{await presenter.share_live()}socket/"
        connector, headers = aiohttp.TCPConnector(limit=0), {"Origin": stage.server.url}
        async with aiohttp.ClientSession(stage.server.url, connector=connector, headers=headers) as room:
            sockets = [await room.ws_connect(path, max_msg_size=0) for _ in range(VIEWERS)]
            for seed, name in enumerate((f"{VIEWERS} viewers", "With one more who has stopped reading"), 1):
                stalled = asyncio.create_task(_stall(await room.ws_connect(path))) if seed == 2 else None
                script, cpu_before = Script(seed), stage.cpu_seconds()
                asked, *seen = await asyncio.gather(presenter.run(script), *(_view(each, script) for each in sockets))
                cpu, written = stage.cpu_seconds() - cpu_before, await stage.stamps(script)
                delays = [(at - written[index]) * 1000 for each in seen for index, at in shown_at(each).items()]
                yield Figure(f"{name}: p95", percentile(delays, 95), "ms", at_most=P95_DELAY_MS)
                yield Figure("  p50", percentile(delays, 50), "ms")
                yield Figure("  Saw it to its end", sum(each.status == "complete" for each in seen), at_least=VIEWERS)
                yield Figure("  Saved word for word", await presenter.has_saved(asked), at_least=1)
                yield Figure("  Server CPU", cpu * 1000, "ms")
                yield Figure("  Payload per viewer", sum(each.socket_bytes for each in seen) / VIEWERS / 1000, "KB")
                if stalled:
                    await stalled


async def _new_run(socket: aiohttp.ClientWebSocketResponse) -> int:
    while "grown" not in (push := json.loads(await socket.receive_str(timeout=PATIENCE_SECONDS))):
        pass
    return int(push["grown"]["tip"])


async def _view(socket: aiohttp.ClientWebSocketResponse, script: Script) -> Watched:
    watched = Watched(script, await _new_run(socket), time.time())
    await watch(socket, watched)
    return watched


async def _stall(socket: aiohttp.ClientWebSocketResponse) -> None:
    """Watch the reply, ask for the whole page again and again, and read none of it."""
    await socket.send_json({"watch": await _new_run(socket)})
    for _ in range(UNREAD_PAGES):
        await socket.send_json({"since": 0})
