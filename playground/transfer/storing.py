"""Writing planned conversations, with a number of queries that does not grow with their turns."""

from collections.abc import Sequence

from django.db.models import F

from playground.accounts.models import User
from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation
from playground.conversations.signals import turns_added
from playground.runs.models import Thread, Turn, TurnFile
from playground.runs.written import ROWS_AT_ONCE, store_written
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
    for plan, conversation in zip(plans, conversations, strict=True):
        start_lane(conversation, plan.turns[plan.tip or 0], plan.draft)
        turns_added.send(Conversation, thread_id=conversation.thread_id)
    return conversations


def _link_turns(plans: Sequence[Plan]) -> None:
    """Nearly every turn follows the one that was stored before it, and a plain update of those is far cheaper."""
    in_a_row, others = [], []
    for plan in plans:
        for turn, parent in zip(plan.turns, plan.parents, strict=True):
            if parent is not None:
                turn.parent_id = plan.turns[parent].pk
                if turn.parent_id == turn.pk - 1:
                    in_a_row.append(turn.pk)
                else:
                    others.append(turn)
    for at in range(0, len(in_a_row), ROWS_AT_ONCE):
        Turn.objects.filter(pk__in=in_a_row[at : at + ROWS_AT_ONCE]).update(parent=F("pk") - 1)
    Turn.objects.bulk_update(others, ["parent"], ROWS_AT_ONCE)
