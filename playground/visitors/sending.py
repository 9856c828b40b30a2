"""Adding turns to a visitor's thread, which run as the link's owner."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from playground.conversations.titles import title_for
from playground.runs.jobs import Prompt, prepare_job, store_prompt
from playground.runs.models import Purpose, Run, Thread, Turn
from playground.runs.service import start_run, stop_runs
from playground.sharing.models import Link
from playground.visitors.access import current_visits, guest_connection
from playground.visitors.admission import RefusedError, admit
from playground.visitors.fixing import fix
from playground.visitors.identity import Visitor
from playground.visitors.live import announce_change
from playground.visitors.models import Trial, Visit


@transaction.atomic
def send(link: Link, visitor: Visitor, after_id: int | None, text: str) -> None:
    """`after_id` is the last turn that the page showed, which tells a prompt sent twice from one asked again."""
    trial, prompt = locked_trial(link), Prompt(text)
    visit = current_visits(link, visitor.key).first()
    if visit is None:
        visit = trial.visits.create(visitor=visitor.key, thread=Thread.objects.create(), title=title_for(prompt))
    next_turn = Turn.objects.filter(thread=visit.thread_id, parent=after_id).first()
    if next_turn and next_turn.content == prompt.content():
        return
    last = visit.runs.select_related("turn").last()
    if last and last.is_running:
        raise RefusedError(_("A reply is still running. Wait for it, or stop it."))
    add_run(trial, visit, visitor, last, prompt)


def add_run(trial: Trial, visit: Visit, visitor: Visitor, last: Run | None, prompt: Prompt) -> None:
    """Call it with the trial locked. RefusedError must undo the transaction, so that it uses no run."""
    owner, after = trial.link.conversation.owner, last.turn if last else None
    unavailable = RefusedError(_("This link cannot answer at the moment. Tell the person who shared it."))
    connection = guest_connection(owner, trial.connection_id)
    if connection is None:
        raise unavailable
    admit(trial, visit, visitor, owner.pk)
    try:
        job = replace(prepare_job(owner, connection, fix(trial).settings, after, prompt), purpose=Purpose.GUEST)
        turn = store_prompt(owner, visit.thread_id, after, prompt)
        start_run(job, turn)
    except ValidationError:
        # Its words are about the owner's key or budget.
        raise unavailable from None
    Turn.objects.filter(pk=turn.pk).update(author=None)
    announce_change(visitor.key)


def stop(link: Link, visitor: Visitor, *, starts_over: bool = False) -> None:
    with transaction.atomic():
        locked_trial(link)
        visits = current_visits(link, visitor.key)
        if (visit := visits.first()) is None:
            return
        # Between two rounds of mock results nothing is running, and this keeps the next from starting.
        Run.objects.filter(turn__thread=visit.thread_id, turn__children=None).update(stop_requested=True)
        if starts_over:
            visits.update(is_current=False)
            announce_change(visitor.key)
    stop_runs(visit.runs)


def locked_trial(link: Link) -> Trial:
    trial = get_object_or_404(Trial.objects.select_for_update(), link=link, is_on=True)
    trial.link = link
    return trial
