"""Where a link's presenter stands. It is kept in the cache: the presenter repeats it, so losing it costs seconds."""

import time
from dataclasses import asdict, dataclass, field
from typing import Any
from uuid import UUID

from django.core.cache import cache
from django.db.models import TextChoices

from playground.core.live import push, send_after_commit
from playground.sharing.live import link_group

GONE_AFTER_MS = 20_000
KEPT_SECONDS = 12 * 3600


class State(TextChoices):
    PRESENTING = "presenting"
    AWAY = "away"
    ENDED = "ended"


def now_ms() -> int:
    return round(time.time() * 1000)


@dataclass(frozen=True)
class Position:
    show: str
    """Tells one presenter's tab from another."""
    state: str
    shown: list[int]
    """Empty at a step that the link does not show."""
    next: int | None
    number: int
    count: int
    take: int
    """Changes whenever a step is started afresh."""
    at_ms: int | None
    """How far the replay has come. None once it is over."""
    speed: int
    is_live: bool
    said_ms: int = field(default_factory=now_ms)

    @property
    def is_current(self) -> bool:
        return self.state == State.PRESENTING and now_ms() - self.said_ms < GONE_AFTER_MS

    def as_push(self) -> dict[str, str]:
        """A follower's clock may be wrong, so it is told only how old the position is."""
        content: dict[str, Any] = asdict(self) | {"age_ms": now_ms() - self.said_ms, "gone_after_ms": GONE_AFTER_MS}
        return push(position=content)


def position_on(link_id: UUID) -> Position | None:
    stored = cache.get(f"position.{link_id}")
    return Position(**stored) if stored else None


def move(link_id: UUID, position: Position) -> None:
    cache.set(f"position.{link_id}", asdict(position), KEPT_SECONDS)
    send_after_commit(link_group(link_id), position.as_push())
