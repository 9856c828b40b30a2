"""The two running products, and the sizes at which they are measured."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

from benchmarks.peer.sides import Side

T = TypeVar("T")


@dataclass(frozen=True)
class Contest:
    peer: Side
    ours: Side
    is_quick: bool

    def sized(self, number: int) -> int:
        return max(1, number // 10) if self.is_quick else number

    async def in_turn(self, measure: Callable[[Side], Awaitable[T]]) -> tuple[T, T]:
        """The peer's result, then ours. One side is idle while the other is measured."""
        return await measure(self.peer), await measure(self.ours)
