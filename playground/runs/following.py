"""Following work that goes on at the upstream. Only GETs are sent here, so nothing is ever paid for twice."""

import asyncio
from dataclasses import dataclass, replace

from playground.gemini.errors import Failure, Kind, UpstreamError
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

_PASSING = (
    Kind.RATE,
    Kind.DAILY_QUOTA,
    Kind.BUSY,
    Kind.UNREACHABLE,
    Kind.CERTIFICATE,
    Kind.TIMEOUT,
    Kind.CUT,
    Kind.UNREADABLE,
)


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

    async def follow(self) -> None:
        """Return once the work has ended. Raises UpstreamError if the upstream will not tell any more."""
        self._say(None)
        while True:
            is_overdue = self.watch and self.watch.is_overdue
            if self._stored.is_pending and self._fruitless_streams < FRUITLESS_STREAMS and not is_overdue:
                await self._stream()
            # A resumed stream can repeat or skip, so the whole of it has the last word.
            if await self._fetch_has_ended():
                return
            await asyncio.sleep(pause_seconds(self._exchanges.elapsed_ms / 1000))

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
            failure = error.failure
            self._refusals += failure.kind not in _PASSING or not self._stored.is_pending
            if self._refusals < REFUSED_FETCHES:
                self._say(failure.kind if failure.kind in _PASSING else None)
                return False
            if self._stored.is_pending:
                raise UpstreamError(_explained(failure)) from None
            return True
        self._refusals = 0
        self._say(None)
        return not self._stored.is_pending

    def _say(self, trouble: Kind | None) -> None:
        self.watch = Watch(trouble, self._exchanges.elapsed_ms >= OVERDUE_SECONDS * 1000)
        self._exchanges.on_change()


def _explained(failure: Failure) -> Failure:
    return replace(failure, kind=Kind.GONE) if failure.kind == Kind.ADDRESS else failure
