"""The channel layer of several processes: that of one, with Redis's publish and subscribe between them.

Unlike the one in channels-redis, sending never waits for Redis and never fails, so a run outlives an outage. Receivers
in the sender's process are served directly, and what waits to be published goes out in one round trip.
"""

import asyncio
import json
import logging
import secrets
from collections import deque
from contextlib import suppress
from contextvars import Context

import redis
from redis.asyncio import Redis
from redis.asyncio.client import PubSub

from playground.core.layer import RECONNECT, LocalChannelLayer, Message

logger = logging.getLogger(__name__)

UNSENT_MESSAGES = 10_000
WAIT_SECONDS = 5
RETRY_SECONDS = 0.25
# After an outage, the time in which every other process has subscribed again.
SETTLE_SECONDS = 1
NAME_LENGTH = 16


class RedisChannelLayer(LocalChannelLayer):
    """A process has one topic for all of its channels, and one for each group with a member here."""

    def __init__(self, address: str) -> None:
        super().__init__()
        self._address, self._name = address, secrets.token_hex(NAME_LENGTH // 2)
        # Topics are common to all of a server's numbered databases.
        self._prefix = f"playground.{redis.Redis.from_url(address).get_connection_kwargs().get('db', 0)}."
        self._unsent: deque[tuple[str, str]] = deque(maxlen=UNSENT_MESSAGES)
        self._joining: list[asyncio.Future[None]] = []
        self._changed_topics: set[str] = set()
        self._link: asyncio.Task[None] | None = None
        self._is_connected = False

    async def new_channel(self, prefix: str = "specific") -> str:
        if self._link is None or self._link.done():
            self._has_work, self._is_connected = asyncio.Event(), True
            self._link = asyncio.create_task(self._stay_connected(), context=Context())
            await self._subscribed(self._name)
        return await super().new_channel(self._name)

    async def send(self, channel: str, message: Message) -> None:
        if (process := channel.partition(".")[0]) == self._name:
            await super().send(channel, message)
        else:
            self._publish(process, channel, message)

    async def group_add(self, group: str, channel: str) -> None:
        is_settled = group in self._groups and not self._joining
        await super().group_add(group, channel)
        if not is_settled:
            await self._subscribed(group)

    async def group_discard(self, group: str, channel: str) -> None:
        await super().group_discard(group, channel)
        if group not in self._groups:
            self._changed_topics.add(group)
            self._has_work.set()

    async def group_send(self, group: str, message: Message) -> None:
        await super().group_send(group, message)
        self._publish(group, "", message)

    def _publish(self, topic: str, channel: str, message: Message) -> None:
        entry = self._prefix + topic, self._name + json.dumps([channel, message])
        if self._link is None or self._link.done():
            # A command, which receives nothing. What it changed is in the database even if nobody hears of it.
            with suppress(redis.RedisError), redis.Redis.from_url(self._address, socket_timeout=WAIT_SECONDS) as client:
                client.publish(*entry)
            return
        self._unsent.append(entry)
        if (loop := self._link.get_loop()) is asyncio.get_running_loop():
            self._has_work.set()
        else:
            loop.call_soon_threadsafe(self._has_work.set)

    async def _subscribed(self, topic: str) -> None:
        """Return once Redis knows, so that nothing sent afterwards is missed. In an outage, return at once."""
        if self._is_connected:
            self._changed_topics.add(topic)
            self._joining.append(confirmed := asyncio.get_running_loop().create_future())
            self._has_work.set()
            await asyncio.shield(confirmed)

    async def _stay_connected(self) -> None:
        while True:
            client = Redis.from_url(self._address, socket_timeout=None, socket_connect_timeout=WAIT_SECONDS, protocol=2)
            try:
                async with client, client.pubsub() as topics:
                    await self._exchange(client, topics)
            except* (redis.RedisError, OSError) as faults:
                if self._is_connected:
                    logger.error("Redis is out of reach, and will be tried again: %r", faults.exceptions[0])
                self._is_connected = False
                self._confirm(len(self._joining))
            await asyncio.sleep(RETRY_SECONDS)

    async def _exchange(self, client: Redis, topics: PubSub) -> None:
        async with asyncio.timeout(WAIT_SECONDS):
            await topics.subscribe(*(self._prefix + topic for topic in [self._name, *self._groups]))
        answered = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._read(topics, answered))
            if not self._is_connected:
                await asyncio.sleep(SETTLE_SECONDS)
                self._is_connected = True
                self._changed_topics.update(self._groups)
                self._has_work.set()
                for queue in self._queues.values():
                    queue.put_nowait(RECONNECT)
            while True:
                await self._write(client, topics, answered)

    async def _write(self, client: Redis, topics: PubSub, answered: asyncio.Event) -> None:
        loop = asyncio.get_running_loop()
        timer = loop.call_later(WAIT_SECONDS, self._has_work.set)
        await self._has_work.wait()
        timer.cancel()
        self._has_work.clear()
        async with asyncio.timeout(WAIT_SECONDS):
            if self._changed_topics or self._joining or not self._unsent:
                await self._update_topics(topics, answered)
            if batch := [self._unsent.popleft() for _ in range(len(self._unsent))]:
                pipeline = client.pipeline(transaction=False)
                for entry in batch:
                    pipeline.publish(*entry)
                try:
                    await pipeline.execute()
                except BaseException:
                    self._unsent.extendleft(reversed(batch))
                    raise

    async def _update_topics(self, topics: PubSub, answered: asyncio.Event) -> None:
        """The answer to a ping confirms all before it, and shows that a quiet connection is still there."""
        changed, self._changed_topics, waiting = self._changed_topics - {self._name}, set(), len(self._joining)
        joined = {topic for topic in changed if topic in self._groups}
        for change, names in ((topics.subscribe, joined), (topics.unsubscribe, changed - joined)):
            if names:
                await change(*(self._prefix + name for name in names))
        answered.clear()
        await topics.ping()
        await answered.wait()
        self._confirm(waiting)

    def _confirm(self, count: int) -> None:
        for confirmed in self._joining[:count]:
            confirmed.set_result(None)
        del self._joining[:count]

    async def _read(self, topics: PubSub, answered: asyncio.Event) -> None:
        own = self._name.encode()
        async for heard in topics.listen():
            if heard["type"] == "pong":
                answered.set()
            elif heard["type"] == "message" and not heard["data"].startswith(own):
                channel, message = json.loads(heard["data"][NAME_LENGTH:])
                if channel:
                    await super().send(channel, message)
                else:
                    await super().group_send(heard["channel"].decode().removeprefix(self._prefix), message)
