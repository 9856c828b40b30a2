"""Answering a visitor's function calls from the owner's mock results. Each round is a run like any other."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import connection as database
from django.db import transaction
from django.http import Http404

from playground.conversations.mocks import Mocks
from playground.gemini.reply import Status
from playground.runs.jobs import Prompt
from playground.runs.models import Purpose, Run
from playground.visitors.admission import RefusedError
from playground.visitors.fixing import fix
from playground.visitors.identity import Visitor
from playground.visitors.models import Visit
from playground.visitors.sending import add_run, locked_trial

logger = logging.getLogger(__name__)

_thread = ThreadPoolExecutor(1, thread_name_prefix="visitors-mock-results")


def answer_after_commit(run: Run, **signal: Any) -> None:
    if run.purpose == Purpose.GUEST and run.status == Status.NEEDS_ACTION:
        transaction.on_commit(lambda: _thread.submit(_answer_if_allowed, run.pk), robust=True)


def _answer_if_allowed(run_id: int) -> None:
    try:
        # The page says which limit stands in the way.
        with suppress(RefusedError, Http404, Visit.DoesNotExist):
            _answer(run_id)
    except Exception:
        logger.exception("Mock results could not answer run %s", run_id)
    finally:
        database.close()


@transaction.atomic
def _answer(run_id: int) -> None:
    visits = Visit.objects.filter(thread__turns=run_id, is_current=True)
    trial = locked_trial(visits.select_related("trial__link").get().trial.link)
    visit = visits.get()
    run = visit.runs.select_related("turn").last()
    if run is None or run.pk != run_id or run.stop_requested or not trial.link.is_open:
        return
    fixed = fix(trial)
    run.settings = replace(fixed.settings, mock_results=fixed.mock_results, mock_rounds=fixed.mock_rounds).to_json()
    mocks = Mocks(run)
    last_use = trial.uses.filter(visitor=visit.visitor).order_by("pk").last()
    # Whether the loop has been halted was judged above: a visitor has no seat in a conversation.
    if last_use and mocks.standing() not in ("none", "some", "capped"):
        visitor = Visitor(visit.visitor, last_use.address)
        add_run(trial, visit, visitor, run, Prompt(results=mocks.results, is_mocked=True))
