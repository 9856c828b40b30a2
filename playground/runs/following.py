"""Following work that goes on at the upstream. Only GETs are sent here, so nothing is ever paid for twice."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass, replace

from playground.gemini.errors import Kind, UpstreamError, is_error
from playground.gemini.seam import Stored
from playground.runs.exchanges import Exchanges

SHORTEST_PAUSE_SECONDS = 1
USUAL_PAUSE_SECONDS = 10
# Deep Research ends within an hour. A run that outlasts that is probably stuck.
OVERDUE_SECONDS = 3600
OVERDUE_PAUSE_SECONDS = 300
FRUITLESS_STREAMS = 3
# An upstream may not know a run for a moment after it has started it.
REFUSED_FETCHES = 3

# Answers about the run itself. Any other failure is the way there, and a run that costs money outlasts those.
_FINAL_REFUSALS = (Kind.REQUEST, Kind.BLOCKED, Kind.BROKEN_OUTPUT, Kind.MODEL, Kind.CANCELLED, Kind.ENDLESS)


@dataclass(frozen=True)
class Watch:
    """How the following goes, for the running reply to say."""

    trouble: Kind | None = None
    is_overdue: bool = False


def pause_seconds(elapsed_seconds: float) -> float:
    if elapsed_seconds >= OVERDUE_SECONDS:
        return OVERDUE_PAUSE_SECONDS
    return min(max(SHORTEST_PAUSE_SECONDS, elapsed_seconds / 10), USUAL_PAUSE_SECONDS)


class Follower:
    def __init__(self, exchanges: Exchanges) -> None:
        self.watch: Watch | None = None
        self._exchanges = exchanges
        self._fruitless_streams = 0 if exchanges.job.settings.stream else FRUITLESS_STREAMS
        self._refusals = 0
        self._woken = asyncio.Event()

    def wake(self) -> None:
        """Fetch now, because there is news."""
        self._woken.set()

    async def follow(self) -> None:
        """Return once the work has ended. Raises UpstreamError if the upstream will not tell any more."""
        self._say(None)
        while True:
            is_overdue = self.watch and self.watch.is_overdue
            if not self._stored.is_settled and self._fruitless_streams < FRUITLESS_STREAMS and not is_overdue:
                await self._unless_woken(self._stream())
            self._woken.clear()
            # A resumed stream can repeat or skip, so the whole of it has the last word.
            if await self._fetch_has_ended():
                return
            await self._unless_woken(asyncio.sleep(pause_seconds(self._exchanges.elapsed_ms / 1000)))

    async def _unless_woken(self, work: Coroutine[None, None, None]) -> None:
        working, waking = asyncio.create_task(work), asyncio.create_task(self._woken.wait())
        try:
            await asyncio.wait([working, waking], return_when=asyncio.FIRST_COMPLETED)
        finally:
            waking.cancel()
            working.cancel()
            await asyncio.wait([working])
        if not working.cancelled():
            working.result()

    @property
    def _stored(self) -> Stored:
        stored = self._exchanges.progress.fold.stored()
        assert stored, "Only stored work is followed."
        return stored

    async def _stream(self) -> None:
        reply = self._exchanges.progress.fold.reply
        size = reply.size
        try:
            await self._exchanges.stream(self._stored)
        except UpstreamError as error:
            # Any other error of a stream need not be the run's.
            if error.failure.kind == Kind.ENDLESS:
                raise
        self._fruitless_streams = 0 if reply.size > size else self._fruitless_streams + 1

    async def _fetch_has_ended(self) -> bool:
        try:
            await self._exchanges.fetch(self._stored)
        except UpstreamError as error:
            return await self._give_in(error)
        self._refusals = 0
        self._say(None)
        return self._stored.is_settled

    async def _give_in(self, error: UpstreamError) -> bool:
        """Whether a failed fetch is the end of it."""
        failure = error.failure
        # A proxy's own 404 says nothing about the run.
        is_gone = failure.kind == Kind.ADDRESS and is_error(error.body)
        is_final = is_gone or failure.kind in _FINAL_REFUSALS or self._stored.is_settled
        self._refusals = self._refusals + 1 if is_final else 0
        if self._refusals < REFUSED_FETCHES:
            self._say(None if is_final else failure.kind)
            if failure.kind in (Kind.KEY, Kind.PERMISSION):
                await self._exchanges.reread_key()
            return False
        if self._stored.is_settled:
            return True
        raise UpstreamError(replace(failure, kind=Kind.GONE) if is_gone else failure) from None

    def _say(self, trouble: Kind | None) -> None:
        self.watch = Watch(trouble, self._exchanges.elapsed_ms >= OVERDUE_SECONDS * 1000)
        self._exchanges.on_change()
