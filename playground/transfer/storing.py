"""Writing planned conversations, with a number of queries that does not grow with their turns."""

from collections.abc import Sequence

from playground.accounts.models import User
from playground.conversations.lanes import unsaved_place
from playground.conversations.models import Conversation, Lane, Seat
from playground.conversations.signals import turns_added
from playground.runs.models import Thread, Turn, TurnFile
from playground.runs.written import ROWS_AT_ONCE, store_parents, store_written
from playground.transfer.plans import Plan


def store_plans(user: User, plans: Sequence[Plan]) -> list[Conversation]:
    """Call it in a transaction."""
    threads = Thread.objects.bulk_create((Thread() for _plan in plans), ROWS_AT_ONCE)
    for plan, thread in zip(plans, threads, strict=True):
        for turn in plan.turns:
            turn.thread = thread
    Turn.objects.bulk_create((turn for plan in plans for turn in plan.turns), ROWS_AT_ONCE)
    _link_turns(plans)
    store_written([run for plan in plans for run in plan.runs])
    TurnFile.objects.bulk_create((link for plan in plans for link in plan.files), ROWS_AT_ONCE)
    conversations = Conversation.objects.bulk_create(
        (
            Conversation(owner=user, thread=thread, title=plan.title)
            for plan, thread in zip(plans, threads, strict=True)
        ),
        ROWS_AT_ONCE,
    )
    places = [
        unsaved_place(conversation, plan.turns[plan.tip or 0].pk, plan.draft, "")
        for plan, conversation in zip(plans, conversations, strict=True)
    ]
    Lane.objects.bulk_create((place.lane for place in places), ROWS_AT_ONCE)
    Seat.objects.bulk_create((place.seat for place in places), ROWS_AT_ONCE)
    for conversation in conversations:
        turns_added.send(Conversation, thread_id=conversation.thread_id)
    return conversations


def _link_turns(plans: Sequence[Plan]) -> None:
    for plan in plans:
        for turn, parent in zip(plan.turns, plan.parents, strict=True):
            turn.parent_id = None if parent is None else plan.turns[parent].pk
    store_parents([turn for plan in plans for turn in plan.turns])
