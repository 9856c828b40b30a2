"""Saved results that answer function calls by themselves, whether or not a page is open."""

import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db import connection as database
from django.db import transaction
from django.db.models import F

from playground.connections.access import usable_connections
from playground.conversations.access import can_edit
from playground.conversations.lanes import advance
from playground.conversations.models import Conversation, Seat
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import Result
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Call, Status
from playground.gemini.settings import Settings
from playground.runs.call_cards import waiting_calls
from playground.runs.call_checks import safety_decision
from playground.runs.jobs import Prompt, prepare_job, store_prompt
from playground.runs.models import Run, Turn
from playground.runs.service import announce, start_run, stop_runs

logger = logging.getLogger(__name__)

DEFAULT_ROUNDS = 5
Standing = Literal["none", "some", "capped", "halted", "due"]

_thread = ThreadPoolExecutor(1, thread_name_prefix="mock-results")


def as_response(value: Any) -> JsonObject:
    """Gemini takes only an object as a function's result."""
    return value if isinstance(value, dict) else {"result": value}


def calls_of(run: Run) -> list[Call]:
    """The calls for which a stored run waits."""
    if run.status != Status.NEEDS_ACTION:
        return []
    return waiting_calls(run, read_reply(run.turn.protocol, run.turn.content))


class Mocks:
    """What a run's own settings have ready for its calls."""

    def __init__(self, run: Run) -> None:
        self.run, self.calls, self.settings = run, calls_of(run), Settings(**run.settings)
        self.cap = DEFAULT_ROUNDS if self.settings.mock_rounds is None else self.settings.mock_rounds
        saved = self.settings.mock_results or {}
        self.results = [
            Result(position, call.name, call.id, as_response(saved[call.name]))
            for position, call in enumerate(self.calls)
            # Only a person can give a confirmation.
            if call.name in saved and not safety_decision(call)
        ]

    def standing(self) -> Standing:
        if not self.results:
            return "none"
        if len(self.results) < len(self.calls):
            return "some"
        if self._is_at_the_cap():
            return "capped"
        seats = Seat.objects.filter(user=self.run.user_id, tip=self.run.pk)
        untouched = seats.filter(tip__run__stop_requested=False, tip__children=None)
        return "due" if untouched.exists() else "halted"

    def _is_at_the_cap(self) -> bool:
        reply_id: int | None = self.run.pk
        for _ in range(self.cap):
            mocked = Turn.objects.filter(children=reply_id, is_mocked=True)
            if (reply_id := mocked.values_list("parent_id", flat=True).first()) is None:
                return False
        return True


def answer_after_commit(run: Run, **signal: Any) -> None:
    if run.status == Status.NEEDS_ACTION and run.settings.get("mock_results"):
        # Whether there is anything to tell the user yet is known once the mocks have been tried.
        run.is_unseen = False
        Run.objects.filter(pk=run.pk).update(is_unseen=False)
        transaction.on_commit(lambda: _thread.submit(_answer_or_halt, run.pk), robust=True)


def stop_with_its_mocks(run: Run) -> None:
    """Stop a run, or the loop of mock results that has gone on from it, however far ahead of the page that is."""
    run_id = run.pk
    with transaction.atomic():
        Conversation.objects.select_for_update().get(thread=run.turn.thread_id)
        followers = Run.objects.filter(turn__parent__is_mocked=True).values_list("pk", flat=True)
        while follower := followers.filter(turn__parent__parent=run_id).last():
            run_id = follower
        last = Run.objects.filter(pk=run_id)
        last.update(stop_requested=True)
    stop_runs(last)


def _answer_or_halt(run_id: int) -> None:
    try:
        if not _answer(run_id):
            Run.objects.filter(pk=run_id).update(stop_requested=True, is_unseen=F("is_background"))
            for run in Run.objects.filter(pk=run_id, is_unseen=True):
                announce(run)
    except Exception:
        logger.exception("Mock results could not answer run %s", run_id)
    finally:
        database.close()


def _answer(run_id: int) -> bool:
    """Return whether the next run was started. If not, the user gets the form, and any refusal on sending it."""
    run = Run.objects.select_related("turn", "user").filter(pk=run_id, user__is_active=True).first()
    connection = run and run.connection_id and usable_connections(run.user).filter(pk=run.connection_id).first()
    if not (run and connection) or (mocks := Mocks(run)).standing() != "due":
        return False
    prompt = Prompt(results=mocks.results, is_mocked=True)
    try:
        job = prepare_job(run.user, connection, mocks.settings, run.turn, prompt)
        with transaction.atomic():
            conversation = Conversation.objects.select_for_update().filter(thread=run.turn.thread_id).first()
            if not conversation or not can_edit(run.user, conversation) or mocks.standing() != "due":
                return False
            results = store_prompt(run.user, conversation.thread_id, run.turn, prompt)
            next_run = start_run(job, results)
            seat = Seat.objects.filter(user=run.user_id, tip=run.pk).select_related("lane").earliest("lane")
            advance(conversation, results, next_run, {}, seat.lane.letter)
    except ValidationError:
        return False
    announce(next_run)
    return True
