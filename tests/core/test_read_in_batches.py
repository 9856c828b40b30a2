import asyncio
import socket
import struct
from contextlib import asynccontextmanager, suppress

import httpx
import pytest

from playground.core import outbound
from playground.core.answer_stream import read_in_batches

HEAD = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n"


@asynccontextmanager
async def upstream_of(respond):
    async with await asyncio.start_server(respond, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        await outbound.close_clients()


@pytest.mark.parametrize("ending", ["whole", "closed", "reset"])
async def test_what_comes_during_a_pause_is_read_in_one_go_however_the_answer_ends(ending):
    has_paused, chunks = asyncio.Event(), []

    async def respond(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(HEAD + b"1\r\na\r\n")
        await has_paused.wait()
        for letter in b"bcd":
            writer.write(b"1\r\n%c\r\n" % letter)
            await asyncio.sleep(0)
        if ending == "whole":
            writer.write(b"0\r\n\r\n")
        elif ending == "reset":
            writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        writer.close()

    async with upstream_of(respond) as url, outbound.client(trusted=True).stream("GET", url) as response:
        read_in_batches(response, lambda: has_paused.set() or 0.1)
        with suppress(httpx.TransportError):
            async for chunk in response.aiter_bytes():
                chunks.append(chunk)
    assert chunks == [b"a", b"bcd"]


async def test_a_connection_that_has_paused_serves_the_next_call():
    has_paused, connections = asyncio.Event(), []

    async def respond(reader, writer):
        connections.append(writer)
        for _ in range(2):
            await reader.readuntil(b"\r\n\r\n")
            writer.write(HEAD + b"1\r\na\r\n")
            await has_paused.wait()
            writer.write(b"1\r\nb\r\n0\r\n\r\n")
        await reader.read()
        writer.close()

    async with upstream_of(respond) as url:
        client = outbound.client(trusted=True)
        async with client.stream("GET", url) as response:
            read_in_batches(response, lambda: has_paused.set() or 0.01)
            assert await response.aread() == b"ab"
        assert (await client.get(url)).content == b"ab"
    assert len(connections) == 1
