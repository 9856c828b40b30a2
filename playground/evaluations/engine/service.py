"""Finding queued evaluations, and sharing the server between them and everything else."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from time import monotonic
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from playground.core import limits
from playground.core.live import layer
from playground.core.turnstile import let_a_rush_pass
from playground.evaluations.engine.changes import next_change
from playground.evaluations.engine.commands import ENGINES
from playground.evaluations.engine.sitting import Sitting
from playground.evaluations.engine.steps import Stepper
from playground.evaluations.models import ACTIVE, Cell, CellState, Evaluation, Hold, State
from playground.runs.leases import orphaned
from playground.runs.service import Runner

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 2
BETWEEN_STEPS_SECONDS = 0.03
BESIDE_INTERACTIVE_SECONDS = 0.06


class Engine:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._sittings: dict[UUID, Sitting] = {}
        self._is_called = asyncio.Event()
        self._look_due = 0.0

    async def listen(self) -> None:
        """Only makes it sooner: a command in another process may have no way to call."""
        channel = await layer().new_channel()
        while True:
            await layer().group_add(ENGINES, channel)
            await layer().receive(channel)
            self._is_called.set()

    async def work(self) -> None:
        try:
            while True:
                try:
                    await self._round()
                except Exception:
                    logger.exception("Evaluations could not go on")
                    await asyncio.sleep(LOOK_EVERY_SECONDS)
        finally:
            for sitting in self._sittings.values():
                for task in sitting.cells.values():
                    task.cancel()

    async def _round(self) -> None:
        if self._is_called.is_set() or monotonic() >= self._look_due:
            await self._look()
        if not self._sittings:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_called.wait(), LOOK_EVERY_SECONDS)
            return
        await let_a_rush_pass()
        started, sittings = monotonic(), self._sittings
        share = max(1, limits.EVALUATION_CALLS_AT_ONCE // max(1, sum(each.is_running for each in sittings.values())))
        # Whoever has the fewest calls gets the first of those that have come free.
        for id, sitting in sorted(sittings.items(), key=lambda item: len(item[1].cells)):
            free = limits.EVALUATION_CALLS_AT_ONCE - sum(len(each.cells) for each in sittings.values())
            had = len(sitting.cells)
            await sitting.advance(share, free)
            if sitting.is_over:
                del sittings[id]
            elif len(sitting.cells) > had:
                sittings[id] = sittings.pop(id)
        # Resting for as long as the steps took leaves the write lock free at least half of the time.
        rest = BESIDE_INTERACTIVE_SECONDS if self._runner.has_interactive_runs else BETWEEN_STEPS_SECONDS
        await asyncio.sleep(max(rest, min(monotonic() - started, LOOK_EVERY_SECONDS)))

    async def _look(self) -> None:
        self._is_called.clear()
        self._look_due = monotonic() + LOOK_EVERY_SECONDS
        known, found = list(self._sittings), []

        def find() -> None:
            # After a crash, a paused one too may have calls to account for.
            unsettled = Q(state=State.PAUSED, pk__in=Hold.objects.values("evaluation"))
            for evaluation in Evaluation.objects.filter(Q(state__in=ACTIVE) | unsettled).exclude(pk__in=known):
                found.append((evaluation, Stepper(evaluation, self._runner.channel)))

        await self._runner.writer.write(find)
        for evaluation, stepper in found:
            self._sittings[evaluation.pk] = Sitting(evaluation, stepper, self._runner)


def _end_leases() -> None:
    """Those of processes that are gone."""
    unfinished = Evaluation.objects.filter(state__in=[*ACTIVE, State.PAUSED])
    running = Cell.objects.filter(orphaned(), evaluation__in=unfinished, state=CellState.RUNNING)
    for id in set(running.values_list("evaluation", flat=True)):
        with transaction.atomic():
            running.filter(evaluation=id).update(state=CellState.WAITING, changed=next_change(id))


@asynccontextmanager
async def evaluating(runner: Runner) -> AsyncIterator[None]:
    """Carry out evaluations for as long as the server is up."""
    end_leases = partial(runner.writer.write, _end_leases)
    runner.takeovers.append(end_leases)
    if not settings.IS_CLUSTERED:
        await end_leases()
    engine = Engine(runner)
    duties = [asyncio.create_task(engine.work()), asyncio.create_task(engine.listen())]
    try:
        yield
    finally:
        for duty in duties:
            duty.cancel()
        await asyncio.wait(duties)
