"""How many follow. Each is counted afresh in every period, so one that vanishes with its process drops out too."""

from contextlib import suppress
from uuid import UUID

from django.core.cache import cache

from playground.presenting.positions import now_ms

# Longer than the time between a follower's signs of life.
PERIOD_SECONDS = 15


def follower_count(link_id: UUID) -> int:
    return max(cache.get_many(_keys(link_id)).values(), default=0)


class Follower:
    def __init__(self, link_id: UUID) -> None:
        self._link_id = link_id
        self._counted_in: set[str] = set()

    def count(self) -> None:
        keys = _keys(self._link_id)
        for key in keys - self._counted_in:
            cache.add(key, 0, 3 * PERIOD_SECONDS)
            cache.incr(key)
        self._counted_in = keys

    def leave(self) -> None:
        for key in self._counted_in:
            # The period's count has expired.
            with suppress(ValueError):
                cache.decr(key)


def _keys(link_id: UUID) -> set[str]:
    period = now_ms() // (PERIOD_SECONDS * 1000)
    return {f"followers.{link_id}.{each}" for each in (period, period + 1)}
