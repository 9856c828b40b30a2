"""An evaluation while this process works on it."""

import asyncio
import logging
from functools import partial
from time import monotonic

from django.utils.translation import gettext as _

from playground.core.live import layer
from playground.evaluations.engine.asking import Ask
from playground.evaluations.engine.changes import change_push, evaluation_group
from playground.evaluations.engine.claiming import Claim, ClaimLostError
from playground.evaluations.engine.outcomes import Ended
from playground.evaluations.engine.pacing import USUAL_DELAY_SECONDS, Pause, Streaks, Throttle, words_for
from playground.evaluations.engine.steps import Step, Stepper
from playground.evaluations.engine.working import NoVerdictError, work_on
from playground.evaluations.models import Cell, CellState, Evaluation, State
from playground.gemini.errors import Failure, Kind
from playground.gemini.reply import Status
from playground.runs.service import Runner

logger = logging.getLogger(__name__)

PUSH_EVERY_SECONDS = 0.5
QUIET_STEP_SECONDS = 1
# More would keep the write lock, and then the event loop, from others for too long.
CELLS_IN_A_STEP = 16


class Sitting:
    def __init__(self, evaluation: Evaluation, stepper: Stepper, runner: Runner) -> None:
        self.is_running = True
        self.cells: dict[int, asyncio.Task[None]] = {}
        self._evaluation, self._stepper, self._runner = evaluation, stepper, runner
        self._throttle, self._streaks = Throttle(evaluation.concurrency), Streaks()
        self._finished: list[Cell] = []
        self._pauses: list[Pause] = []
        self._questions: dict[Ask, asyncio.Event] = {}
        self._run_ids: set[int] = set()
        self._has_news = self._is_stuck = False
        self._push_due = self._step_due = 0.0

    @property
    def is_over(self) -> bool:
        return not (self.is_running or self.cells or self._finished or self._has_news)

    async def advance(self, share: int, free: int) -> None:
        """`share` is its part of the server's calls at once, and `free` how many of all those are unused."""
        for active in self._runner.active(self._run_ids):
            if active.wait and active.wait.failure.kind == Kind.RATE:
                self._throttle.note_refusal(active.wait.until)
        limit = min(share, self._throttle.calls_at_once)
        questions = list(self._questions)[: max(0, limit - len(self._run_ids))]
        wanted = max(0, min(limit - len(self.cells), free, CELLS_IN_A_STEP))
        can_send = (questions or wanted) and not self._is_stuck
        if self._finished or self._pauses or can_send or monotonic() > self._step_due:
            await self._step(Step(self._finished[:], questions, self._pauses[:], list(self.cells), wanted))
        if self._has_news and monotonic() > self._push_due:
            self._has_news, self._push_due = False, monotonic() + PUSH_EVERY_SECONDS
            await layer().group_send(evaluation_group(self._evaluation.pk), change_push(self._evaluation.pk))

    async def _step(self, step: Step) -> None:
        self._step_due = monotonic() + QUIET_STEP_SECONDS
        if not await self._is_taken(step):
            for ask in step.questions:
                self._questions.pop(ask).set()
            return
        del self._finished[: len(step.finished)], self._pauses[: len(step.pauses)]
        self._has_news |= step.has_news
        self.is_running = step.state == State.RUNNING
        if step.was_queued:
            self._streaks = Streaks()
        released = [ask for ask in self._questions if ask.sent or not self.is_running]
        for ask in released:
            self._questions.pop(ask).set()
        self._is_stuck = bool(step.wanted or step.questions) and not (step.claims or released)
        for claim in step.claims:
            self.cells[claim.ask.cell.pk] = asyncio.create_task(self._work(claim))
        for active in self._runner.active(self._run_ids if step.to_stop is None else step.to_stop):
            active.end_early(Status.STOPPED)

    async def _is_taken(self, step: Step) -> bool:
        try:
            if await self._runner.writer.write(partial(self._stepper.take, step)):
                return True
        except ClaimLostError:
            pass
        except Exception:
            logger.exception("Evaluation %s could not go on", self._evaluation.pk)
            self._pauses = [Pause(words_for(Failure(Kind.INTERNAL)))]
        self._is_stuck = True
        for ask in step.questions:
            ask.sent = None
        return False

    async def _work(self, claim: Claim) -> None:
        cell = claim.ask.cell
        try:
            await work_on(self._evaluation, claim, self._call)
        except Exception:
            logger.exception("Cell %s could not be judged", cell.pk)
            cell.state, cell.note = CellState.ERROR, _("The server could not judge this cell. Its log has the cause.")
        self._finished.append(cell)
        del self.cells[cell.pk]

    async def _call(self, ask: Ask) -> Ended:
        if ask.sent is None:
            released = self._questions[ask] = asyncio.Event()
            self._is_stuck = False
            await released.wait()
        if ask.sent is None:
            raise NoVerdictError
        run, job = ask.sent
        self._run_ids.add(run.pk)
        try:
            ended = Ended(run, (await self._runner.see_through(run, job)).fold.reply)
        finally:
            self._run_ids.remove(run.pk)
        self._learn_from(ask, ended)
        return ended

    def _learn_from(self, ask: Ask, ended: Ended) -> None:
        if ended.was_called_off:
            raise NoVerdictError
        if ended.is_answer or ended.is_refusal or ended.was_cut_by_us:
            self._throttle.note_answer()
            self._streaks.note_answer(ask.source)
            if ended.was_cut_by_us and not ask.cell.needs_room:
                ask.cell.needs_room = True
                raise NoVerdictError
            return
        failure = ended.failure
        if pause := self._streaks.note_failure(ask.source, ask.cell.pk, failure):
            self._pauses.append(pause)
        elif failure.kind == Kind.RATE:
            self._throttle.note_refusal(monotonic() + (failure.retry_after or USUAL_DELAY_SECONDS))
        if failure.kind == Kind.RATE or (pause and pause.cell_ids):
            raise NoVerdictError
