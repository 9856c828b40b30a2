import asyncio

import httpx
import pytest

from playground.core import outbound
from tests.support.upstream import PAUSE, RESET, fake_upstream


async def test_a_reader_that_is_behind_gets_every_byte_that_came_before_a_cut():
    received = b""
    with fake_upstream() as upstream:
        upstream.stream(b"first ", PAUSE, b"last words", RESET)
        async with outbound.client(trusted=True).stream("POST", upstream.url) as response:
            chunks = response.aiter_bytes()
            received += await anext(chunks)
            upstream.resume()
            await asyncio.sleep(0.3)
            received += await anext(chunks)
            with pytest.raises(httpx.TransportError):
                await anext(chunks)
    await outbound.close_clients()
    assert received == b"first last words"
