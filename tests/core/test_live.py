import asyncio
import json

from playground.core.live import OUTBOX_CHARACTERS, LiveConsumer, layer, push


class Listener(LiveConsumer):
    async def connect(self):
        await self.join("listeners")
        await self.accept()


async def test_a_browser_that_does_not_read_is_told_that_it_fell_behind_and_holds_little():
    incoming, sent, is_reading = asyncio.Queue(), asyncio.Queue(), asyncio.Event()

    async def send(message):
        if message["type"] == "websocket.send":
            await is_reading.wait()
        await sent.put(message)

    consumer = asyncio.create_task(Listener()({"type": "websocket"}, incoming.get, send))
    await incoming.put({"type": "websocket.connect"})
    await sent.get()
    for number in range(1000):
        await layer().group_send("listeners", push(number=number, text="x" * 10_000))
        await asyncio.sleep(0)
    is_reading.set()
    received = [json.loads((await sent.get())["text"])]
    while received[-1].get("number") != 999:
        received.append(json.loads((await sent.get())["text"]))
    await incoming.put({"type": "websocket.disconnect"})
    await consumer

    assert {"behind": True} in received
    assert len(received) * 10_000 < OUTBOX_CHARACTERS * 1.1


async def test_a_push_that_comes_before_the_socket_is_accepted_waits_for_that():
    class Early(LiveConsumer):
        async def connect(self):
            await self.post(push(early=True))
            await self.accept()

    incoming, sent = asyncio.Queue(), []
    for kind in ("connect", "disconnect"):
        incoming.put_nowait({"type": f"websocket.{kind}"})

    async def send(message):
        sent.append(message["type"])

    await Early()({"type": "websocket"}, incoming.get, send)
    assert sent == ["websocket.accept", "websocket.send"]
