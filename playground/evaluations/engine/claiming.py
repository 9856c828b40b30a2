"""Taking waiting cells, under a lease that frees them again if their process dies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.datasets.cell_files import file_ids
from playground.evaluations.engine.asking import Ask
from playground.evaluations.engine.outcomes import Ended
from playground.evaluations.engine.requests import files_for, settings_for, template_files, template_of, with_files
from playground.evaluations.models import Cell, CellState, Evaluation, Grading
from playground.runs.models import Run, Turn

LEASE = timedelta(seconds=60)


class ClaimLostError(Exception):
    """Another process took a cell first. Nothing of this transaction may stand."""


@dataclass
class Claim:
    ask: Ask
    answer: Ended | None = None
    """From an earlier attempt. The cell is then judged without being sent again."""
    grades: dict[int, Ended] = field(default_factory=dict)
    refusal: str = ""
    """Why its row makes no request."""


class Queue:
    """An evaluation's cells, for one process."""

    def __init__(self, evaluation: Evaluation, worker: str) -> None:
        self._cells, self._worker = Cell.objects.filter(evaluation=evaluation.pk), worker
        self._variants = {
            variant.pk: (variant, template_of(variant), template_files(variant))
            for variant in evaluation.variants.select_related("prompt")
        }

    def offer(self, count: int) -> list[Claim]:
        """The next waiting cells. They are not yet taken."""
        cells = list(self._cells.filter(state=CellState.WAITING).select_related("case").order_by("pk")[:count])
        found, claims = files_for(cell.case for cell in cells), []
        for cell in cells:
            variant, messages, files = self._variants[cell.variant_id]
            cell.variant, prompt, wanted = variant, variant.prompt, file_ids(cell.case.cells)
            if own := [found[id] for id in wanted if id in found]:
                messages = with_files(messages, own)
                content = messages[-1].content
                prompt = Turn(thread_id=prompt.thread_id, parent_id=prompt.parent_id, role="user", content=content)
            ask = Ask(cell, variant.connection_id, settings_for(variant, cell.case), messages, prompt, [*files, *own])
            claims.append(
                Claim(ask, refusal=_("A file of this row has been deleted.") if len(own) < len(wanted) else "")
            )
        _add_earlier_work({claim.ask.cell.run_id: claim for claim in claims if claim.ask.cell.run_id})
        return claims

    def take(self, cells: Sequence[Cell], change: int) -> None:
        waiting = Cell.objects.filter(pk__in=[cell.pk for cell in cells], state=CellState.WAITING)
        until = timezone.now() + LEASE
        if waiting.update(state=CellState.RUNNING, worker=self._worker, leased_until=until, changed=change) < len(
            cells
        ):
            raise ClaimLostError

    def still_held(self, cells: Sequence[Cell]) -> list[Cell]:
        ours = Cell.objects.filter(pk__in=[cell.pk for cell in cells], state=CellState.RUNNING, worker=self._worker)
        ids = set(ours.values_list("pk", flat=True))
        return [cell for cell in cells if cell.pk in ids]

    def tend_leases(self, held: Sequence[int], change: int) -> int:
        """Renew those that are being worked on here. Return how many others had run out, and wait again."""
        now, running = timezone.now(), self._cells.filter(state=CellState.RUNNING)
        running.filter(pk__in=held, worker=self._worker).update(leased_until=now + LEASE)
        return running.filter(leased_until__lt=now).update(state=CellState.WAITING, changed=change)


def _add_earlier_work(claims: dict[int, Claim]) -> None:
    if not claims:
        return
    for run in Run.objects.filter(pk__in=claims).select_related("turn"):
        if (ended := Ended.stored(run)).is_answer or ended.is_refusal:
            claims[run.pk].answer = ended
    answered = {claim.ask.cell.pk: claim for claim in claims.values() if claim.answer}
    # One from before the cell's present run was about another answer.
    gradings = Grading.objects.filter(cell__in=answered, run__gt=F("cell__run"))
    for grading in gradings.select_related("run__turn").order_by("pk"):
        answered[grading.cell_id].grades[grading.check_index] = Ended.stored(grading.run)
