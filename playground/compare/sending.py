"""One prompt for every lane, and one prompt many times."""

from collections.abc import Sequence
from dataclasses import asdict
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.conversations.access import lock_editable, lock_new
from playground.conversations.lanes import advance, choose_lane, places_of, start_lane
from playground.conversations.models import Conversation, FirstDraft
from playground.conversations.sending import Order
from playground.conversations.signals import branch_grew
from playground.conversations.titles import title_for
from playground.gemini.errors import Failure, Kind
from playground.gemini.reply import Status
from playground.runs.jobs import Job, Prompt, prepare_job, store_prompt
from playground.runs.models import Origin, Run, Thread, Turn
from playground.runs.service import start_run
from playground.runs.written import store_written, written_run

Prepared = Job | ValidationError


def send_first_round(orders: Sequence[Order], conversation_id: UUID, prompt: Prompt, chosen: str) -> Conversation:
    """The page chooses the id, so a second click finds the conversation and adds nothing."""
    user, jobs = orders[0].user, [_prepare(order, None, prompt) for order in orders]
    with transaction.atomic():
        lock_new(conversation_id)
        FirstDraft.objects.filter(owner=user).delete()
        if existing := Conversation.objects.filter(pk=conversation_id).first():
            if existing.owner_id != user.pk:
                raise Http404
            return existing
        conversation = Conversation.objects.create(
            pk=conversation_id, owner=user, thread=Thread.objects.create(), title=title_for(prompt)
        )
        turn = store_prompt(user, conversation.thread_id, None, prompt)
        runs = [_start(order, job, turn) for order, job in zip(orders, jobs, strict=True)]
        _refuse_if_none_started(runs)
        for order, run in zip(orders, runs, strict=True):
            start_lane(conversation, run.turn, order.draft or {}, order.lane)
            branch_grew.send(Conversation, conversation=conversation, prompt=turn, run=run)
        choose_lane(user.pk, conversation, chosen)
    return conversation


def send_round(orders: Sequence[Order], conversation: Conversation, tips: dict[str, int], prompt: Prompt) -> None:
    """After each lane's tip. Raises ValidationError if the lanes have moved, or if none can take the prompt."""
    user, turns = orders[0].user, Turn.objects.in_bulk(tips.values())
    # Each lane reads its history afresh, as encoding a request briefly changes it.
    jobs = {order.lane: (order, _prepare(order, turns[tips[order.lane]], prompt)) for order in orders}
    with transaction.atomic():
        conversation = lock_editable(user, pk=conversation.pk)
        now = {place.lane.letter: place.tip_id for place in places_of(user, conversation)}
        if now != tips:
            if any(was_sent(user, tips.get(letter), tip, prompt) for letter, tip in now.items()):
                return
            raise lanes_moved()
        if Run.objects.filter(pk__in=turns, status=Status.RUNNING).exists():
            raise ValidationError(_("A reply is still running. Wait for it, or stop it."))
        # Lanes that stand together share the prompt, and their replies are siblings.
        prompts = {
            id: store_prompt(user, conversation.thread_id, turns[id], prompt) for id in dict.fromkeys(now.values())
        }
        runs = []
        for letter, tip in now.items():
            order, job = jobs[letter]
            runs.append(_start(order, job, prompts[tip]))
            advance(conversation, prompts[tip], runs[-1], order.draft or {}, letter)
        _refuse_if_none_started(runs)


def was_sent(user: User, seen_tip: int | None, tip: int | None, prompt: Prompt) -> bool:
    """Whether a lane has moved on from what a page saw by this very prompt: a double click, or a lost response."""
    turn = Turn.objects.filter(children=tip, parent=seen_tip, author=user).first()
    return turn is not None and turn.content == prompt.content()


def lanes_moved() -> ValidationError:
    return ValidationError(_("The lanes changed in another tab or by a teammate. Look at them, then run again."))


def repeat(order: Order, earlier: Run, times: int) -> Run:
    """Answer a reply's prompt again, all at once or not at all. Nobody's place moves. Returns the last run."""
    prompt = Turn.objects.get(children=earlier.pk)
    jobs = [prepare_job(order.user, order.connection, order.settings, prompt, None) for _time in range(times)]
    with transaction.atomic():
        conversation = lock_editable(order.user, thread=prompt.thread_id)
        running = Run.objects.filter(turn__parent=prompt, status=Status.RUNNING, user=order.user).order_by("-pk")
        for run in running:
            if run.settings == order.settings.to_json():
                return run
        for job in jobs:
            run = start_run(job, prompt)
            branch_grew.send(Conversation, conversation=conversation, prompt=prompt, run=run, followed_from=[])
    return run


def _prepare(order: Order, after: Turn | None, prompt: Prompt) -> Prepared:
    try:
        return prepare_job(order.user, order.connection, order.settings, after, prompt)
    except ValidationError as refusal:
        return refusal


def _start(order: Order, job: Prepared, prompt: Turn) -> Run:
    if isinstance(job, ValidationError):
        return _store_refusal(order, job, prompt)
    try:
        with transaction.atomic():
            return start_run(job, prompt)
    except ValidationError as refusal:
        return _store_refusal(order, refusal, prompt)


def _store_refusal(order: Order, refusal: ValidationError, prompt: Turn) -> Run:
    """As a failed reply, so that the lane keeps the prompt, stays level with the others and can be tried again."""
    turn = Turn.objects.create(thread_id=prompt.thread_id, parent=prompt, author=order.user, role="model")
    failure = asdict(Failure(Kind.NOT_SENT, " ".join(refusal.messages)))
    run = written_run(turn, order.user, Origin.REFUSED, order.settings, Status.FAILED, failure)
    store_written([run])
    return run


def _refuse_if_none_started(runs: Sequence[Run]) -> None:
    if all(run.failure for run in runs):
        raise ValidationError(list(dict.fromkeys(run.failure["message"] for run in runs)))
