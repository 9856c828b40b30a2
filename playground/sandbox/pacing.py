"""When each chunk is due."""

import asyncio
from dataclasses import dataclass

from playground.sandbox.script.question import Question

# A model's wait for its first chunk, counted in chunks, so that slower models also start later.
WARM_UP_CHUNKS = 10
SCRIPTED_RATE = 50


@dataclass(frozen=True)
class Pace:
    """A timetable measured from one start, so that a late chunk does not delay the next."""

    start: float
    interval: float
    stall: float
    stall_from: int

    @classmethod
    def starting_now(cls, question: Question, chunks: int) -> "Pace":
        directive = question.directive
        rate = directive.rate
        delay = directive.delay
        if rate is None and not directive.scripted:
            rate = question.model.rate
            delay = WARM_UP_CHUNKS / rate if delay is None else delay
        elif rate is None:
            rate = SCRIPTED_RATE
        start = asyncio.get_running_loop().time() + (delay or 0)
        return cls(start, 1 / rate if rate else 0, directive.stall, (chunks + 1) // 2)

    async def wait_for(self, index: int) -> None:
        """Yields to the loop even when the chunk is overdue, so that an unpaced stream starves nothing."""
        due = self.start + index * self.interval + (self.stall if index >= self.stall_from else 0)
        await asyncio.sleep(due - asyncio.get_running_loop().time())
