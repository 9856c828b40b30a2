"""When a running reply's patches go out, and to whom.

A reply is rendered once for each audience that has asked for it, and not at all if none has.
"""

import asyncio
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from time import monotonic

from playground.core.live import layer, push
from playground.runs import pace
from playground.runs.audiences import Audience
from playground.runs.live_view import LiveView, Op
from playground.runs.scene import Scene

logger = logging.getLogger(__name__)

# Drawing runs on the event loop, so a longer burst of text is spread over several patches.
CHARACTERS_PER_PATCH = 32_000

# Finishing renders every text whole. More threads would finish no sooner, and would take turns from the event loop.
_finishing = ThreadPoolExecutor(2, thread_name_prefix="reply-finisher")


def audience_group(run_id: int, audience: Audience) -> str:
    return f"run.{run_id}.{audience.key}"


class Broadcast:
    def __init__(self, run_id: int, scene: Callable[[], Scene]) -> None:
        self._run_id, self._scene = run_id, scene
        self._views: dict[Audience, LiveView] = {}
        self._snapshots: dict[Audience, tuple[int, dict[str, str]]] = {}
        self._has_ended = False
        self._changed = asyncio.Event()
        self.note_change = self._changed.set
        self._pacing = asyncio.create_task(self._pace())
        self._pacing.add_done_callback(lambda _: pace.watched.discard(run_id))

    def pause_seconds(self) -> float:
        """How long to leave the upstream unread. Reading sets the pace then, and each batch is drawn at once."""
        return pace.pause_seconds() if self._views and self._changed.is_set() else 0

    def abandon(self) -> None:
        """For a run that leaves this process without ending."""
        self._pacing.cancel()

    async def _pace(self) -> None:
        """Send the first change at once, and gather those that follow closely."""
        due = 0.0
        while await self._changed.wait():
            if (early := due - monotonic()) > 0:
                await asyncio.sleep(early)
            self._changed.clear()
            if await self.send_changes():
                due = monotonic() + pace.PATCH_EVERY_SECONDS

    async def send_changes(self) -> bool:
        """Return whether there was anything to draw."""
        sent = False
        for audience, view in list(self._views.items()):
            with self._contained(audience):
                if ops := view.advance(self._scene()):
                    sent = True
                    await self._send_patch(audience, view, ops)
                if view.is_behind:
                    sent = True
                    self.note_change()
        return sent

    async def send_snapshot(self, audience: Audience, channel: str) -> bool:
        """Return False if it is too late, and the stored reply is the one to show."""
        if self._has_ended:
            return False
        with self._contained(audience):
            view, (number, snapshot) = self._views.get(audience), self._snapshots.get(audience, (None, {}))
            # A room full of viewers asks at the same moment, and one drawing serves all. Only a countdown goes stale.
            if view is None or view.number != number or self._scene().activity.wait:
                view = self._views.setdefault(audience, LiveView(audience, pace.is_busy, CHARACTERS_PER_PATCH))
                pace.watched.add(self._run_id)
                ops = view.advance(self._scene()) if snapshot else []
                snapshot = push(run=self._run_id, html=view.snapshot(self._scene()), number=view.number)
                self._snapshots[audience] = view.number, snapshot
                if view.is_behind:
                    self.note_change()
                if ops:
                    await self._send_patch(audience, view, ops)
            await layer().send(channel, snapshot)
        return True

    async def end(self) -> None:
        self._has_ended = True
        self._pacing.cancel()
        for audience, view in list(self._views.items()):
            with self._contained(audience):
                ops = await asyncio.get_running_loop().run_in_executor(_finishing, view.finish, self._scene())
                await self._send_patch(audience, view, ops)

    async def _send_patch(self, audience: Audience, view: LiveView, ops: list[Op]) -> None:
        patch = push(run=self._run_id, number=view.number, ops=ops)
        await layer().group_send(audience_group(self._run_id, audience), patch)

    @contextmanager
    def _contained(self, audience: Audience) -> Iterator[None]:
        """A fault in drawing a reply must not keep it from being saved. Its viewers load it once it has ended."""
        try:
            yield
        except Exception:
            logger.exception("Run %s could not be drawn", self._run_id)
            self._views.pop(audience, None)
            self._snapshots.pop(audience, None)
