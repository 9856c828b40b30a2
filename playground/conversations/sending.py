"""Adding turns to a conversation."""

from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.models import Connection
from playground.conversations.access import can_edit, lock_editable, lock_new
from playground.conversations.lanes import advance, move_to, place_of, start_lane
from playground.conversations.models import Conversation, first_drafts_of
from playground.conversations.signals import branch_grew
from playground.conversations.titles import title_for
from playground.core.prepared import first, prepared
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.runs.jobs import Job, Prompt, prepare_job, store_prompt
from playground.runs.models import Run, Thread, Turn
from playground.runs.service import start_run

_locked = prepared(lambda id: Conversation.objects.select_for_update().filter(pk=id))
_running = prepared(lambda turn: Run.objects.filter(pk=turn, status=Status.RUNNING).values("pk"))


@dataclass(frozen=True)
class Order:
    """Who wants a reply, from where, and the fields of the form to write once it is accepted."""

    user: User
    connection: Connection
    settings: Settings
    draft: JsonObject | None = None
    lane: str = ""
    """In a comparison, the lane's letter."""


@dataclass(frozen=True)
class Sent:
    conversation: Conversation
    prompt: Turn
    run: Run
    extends_branch: bool = False
    """Whether the turns are new and have no siblings, so that a page need only append them."""


def send_prompt(order: Order, conversation_id: UUID, after: Turn | None, prompt: Prompt) -> Sent:
    """Send a prompt after the turn that its author last saw. If anyone has gone on meanwhile, it makes a branch.

    The page chooses a new conversation's id, so that sending the same prompt twice can be told from sending two.
    """
    if after and _running(after):
        raise ValidationError(_("A reply is still running. Wait for it, or stop it."))
    job = prepare_job(order.user, order.connection, order.settings, after, prompt)
    with transaction.atomic():
        if after is None:
            lock_new(conversation_id)
        conversation = first(_locked(conversation_id))
        if conversation is None and after is None:
            conversation = Conversation.objects.create(
                pk=conversation_id, owner=order.user, thread=Thread.objects.create(), title=title_for(prompt)
            )
            turn = store_prompt(order.user, conversation.thread_id, None, prompt)
            run = start_run(job, turn)
            start_lane(conversation, run.turn, order.draft or {})
            branch_grew.send(Conversation, conversation=conversation, prompt=turn, run=run)
            if saved := first(first_drafts_of(order.user)):
                saved.delete()
            return Sent(conversation, turn, run, extends_branch=True)
        if not conversation or not can_edit(order.user, conversation):
            raise Http404
        if after and after.thread_id != conversation.thread_id:
            raise Http404
        siblings = Turn.objects.filter(thread=conversation.thread_id, parent=after).order_by("pk")
        is_first = not siblings.exists()
        own = None if is_first else siblings.filter(author=order.user).last()
        if own and (earlier := _run_of_same_submission(own, prompt, order)):
            return Sent(conversation, own, earlier)
        turn = store_prompt(order.user, conversation.thread_id, after, prompt)
        return Sent(conversation, turn, _answer(order, job, conversation, turn), extends_branch=is_first)


def before_teammates_run(user: User, tip: Turn) -> tuple[Turn | None, User | None]:
    """Where a prompt can go: after the tip or, while someone else's reply runs there, before it. Also says whose."""
    running = Run.objects.filter(pk=tip.pk, status=Status.RUNNING).exclude(user=user).select_related("user").first()
    if running is None:
        return tip, None
    turn: Turn | None = tip
    while turn and (turn.role != "user" or "answers" in turn.content):
        turn = turn.parent
    return (turn.parent if turn else None), running.user


def run_again(order: Order, earlier: Run) -> Sent:
    """Answer the same prompt again. The earlier reply stays, as a sibling."""
    prompt = Turn.objects.get(children=earlier.pk)
    job = prepare_job(order.user, order.connection, order.settings, prompt, None)
    with transaction.atomic():
        conversation = lock_editable(order.user, thread=prompt.thread_id)
        siblings = Run.objects.filter(turn__parent=prompt, status=Status.RUNNING, user=order.user)
        if order.lane:
            siblings = siblings.filter(pk=place_of(order.user, conversation, order.lane).tip_id)
        if running := siblings.first():
            move_to(order.user, conversation, running.pk)
            return Sent(conversation, prompt, running)
        return Sent(conversation, prompt, _answer(order, job, conversation, prompt))


def _answer(order: Order, job: Job, conversation: Conversation, prompt: Turn) -> Run:
    run = start_run(job, prompt)
    advance(conversation, prompt, run, order.draft or {}, order.lane)
    return run


def _run_of_same_submission(turn: Turn, prompt: Prompt, order: Order) -> Run | None:
    """A double click, or Run after a lost response, must not be paid for twice."""
    if turn.content != prompt.content():
        return None
    run = Run.objects.filter(turn__parent=turn, user=order.user).order_by("pk").last()
    return run if run and run.settings == order.settings.to_json() else None
