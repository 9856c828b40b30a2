"""All that a page shows of a comparison."""

from typing import Any

from playground.compare.headers import headers_of
from playground.compare.lanes import Lanes
from playground.compare.rounds import PAGE_ROUNDS, rounds_of
from playground.conversations.access import can_edit
from playground.core import limits


def board_of(lanes: Lanes, count: int = PAGE_ROUNDS) -> dict[str, Any]:
    user, conversation = lanes.user, lanes.conversation
    headers = headers_of(user, lanes.all())
    rounds = rounds_of(user, conversation.thread_id, headers, count) if conversation else []
    return {
        "headers": headers,
        "rounds": rounds,
        "count": count,
        "more_rounds": count + PAGE_ROUNDS if rounds and rounds[0].number > 1 else None,
        # Lanes that have not parted have no round to stand in yet.
        "stands_apart": bool(rounds and rounds[-1].cells),
        "may_edit": not conversation or can_edit(user, conversation),
        "has_room": len(headers) < limits.LANES,
    }
