"""What the end of a run means for its cell."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from playground.evaluations.checks.kinds import Answer
from playground.evaluations.engine.pacing import words_for
from playground.evaluations.models import Cell, CellState
from playground.gemini.errors import Failure, Kind
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Reply, Status
from playground.runs.models import Run

ANSWER_CHARACTERS = 300
OUTCOME_FIELDS = ["state", "answer", "note", "results", "cost", "total_ms", "first_token_ms", "needs_room"]
_ANSWERED = (Status.COMPLETE, Status.NEEDS_ACTION, Status.TRUNCATED)


class Ended(NamedTuple):
    run: Run
    reply: Reply

    @classmethod
    def stored(cls, run: Run) -> "Ended":
        return cls(run, read_reply(run.turn.protocol, run.turn.content))

    @property
    def answer(self) -> Answer:
        return Answer(self.reply, self.run.verdicts or {}, self.run.cost, self.run.total_ms)

    @property
    def failure(self) -> Failure:
        stated = self.run.failure
        return Failure(**stated | {"kind": Kind(stated["kind"])}) if stated else Failure(Kind.EMPTY)

    @property
    def was_cut_by_us(self) -> bool:
        """It ran into a limit that the cap or a budget added, which says nothing about the variant."""
        return self.run.status == Status.TRUNCATED and self.run.was_limited_by_budget

    @property
    def is_answer(self) -> bool:
        """A function call is one, and so is a reply that reached the variant's own limit."""
        return self.run.status in _ANSWERED and not self.was_cut_by_us

    @property
    def is_refusal(self) -> bool:
        """The upstream worked, and the model gave nothing usable. That is the variant's failure, not an error."""
        is_broken = self.run.status == Status.FAILED and (
            self.failure.kind == Kind.BROKEN_OUTPUT or (not self.run.failure and bool(self.reply.candidates))
        )
        return self.run.status == Status.BLOCKED or is_broken

    @property
    def was_called_off(self) -> bool:
        return self.run.status == Status.STOPPED or self.failure.kind == Kind.SHUTDOWN

    @property
    def note(self) -> str:
        if self.was_cut_by_us:
            return _("The reply was cut short to stay within the team's budget.")
        if self.is_answer:
            return _("The reply reached its limit of output tokens.") if self.run.status == Status.TRUNCATED else ""
        if self.is_refusal and not self.run.failure:
            cause = self.reply.block_reason or (self.reply.leading.finish_reason if self.reply.leading else "")
            return _("The model gave no usable answer (%(cause)s).") % {"cause": cause}
        return words_for(self.failure)


def conclude(cell: Cell, ended: Ended, results: list[JsonObject], note: str = "") -> None:
    """In memory. One failed check decides, even if another could not be made."""
    run, passes = ended.run, [result["passed"] for result in results]
    if ended.is_refusal or False in passes:
        cell.state = CellState.FAILED
    else:
        cell.state = CellState.PASSED if ended.is_answer and None not in passes else CellState.ERROR
    calls = ended.reply.leading.calls if ended.reply.leading else []
    cell.answer = (ended.answer.text or ", ".join(f"{call.name}(…)" for call in calls))[:ANSWER_CHARACTERS]
    cell.results, cell.note = sorted(results, key=lambda result: result["check"]), note or ended.note
    cell.cost, cell.total_ms, cell.first_token_ms = run.cost, run.total_ms, run.first_token_ms
