"""From cells and a judge's questions to stored runs, within the cap and the team's budget."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.core.bulk import update_rows
from playground.evaluations.engine.holds import Purse, Share
from playground.evaluations.models import Cell, Evaluation, Grading, Hold
from playground.files.models import Attachment
from playground.gemini.seam import Message, UnsendableError
from playground.gemini.settings import Settings
from playground.runs.jobs import Job, JobMaker, new_run, save_new_runs, store_run
from playground.runs.ledger.reserving import locked_budget
from playground.runs.models import Purpose, Run, Turn, TurnFile


@dataclass(eq=False)
class Ask:
    """One call: for a cell's answer, or for a judge's grade of it."""

    cell: Cell
    connection_id: UUID | str | None
    settings: Settings
    messages: Sequence[Message]
    prompt: Turn
    """The turn that the reply goes under. It is unsaved if it is this call's own."""
    files: Sequence[Attachment] = ()
    check_index: int | None = None
    sent: tuple[Run, Job] | None = field(default=None, repr=False)

    @property
    def source(self) -> str:
        return f"variant {self.cell.variant_id}" if self.check_index is None else f"check {self.check_index}"

    def job_from(self, maker: JobMaker) -> Job:
        return maker.job(self.settings, self.messages, self.files)


class Permit:
    """What the user who started an evaluation may send, as it was when this was made. Raises ValidationError."""

    def __init__(self, evaluation: Evaluation) -> None:
        user = User.objects.filter(pk=evaluation.started_by_id or 0, is_active=True).first()
        if user is None or not evaluation.can_edit(user):
            raise ValidationError(_("The person who started it may no longer run it. Someone else can resume it."))
        self.user = user
        self._connections = {str(connection.pk): connection for connection in usable_connections(user)}
        self._makers: dict[str, JobMaker] = {}

    def maker_for(self, ask: Ask) -> JobMaker:
        if ask.source not in self._makers:
            if (connection := self._connections.get(str(ask.connection_id))) is None:
                message = _("The connection for %(label)s has been deleted, or %(name)s may not use it.")
                label = ask.cell.variant.label if ask.check_index is None else _("the judge")
                raise ValidationError(message % {"label": label, "name": self.user.get_username()})
            try:
                self._makers[ask.source] = JobMaker(self.user, connection, ask.settings, Purpose.EVALUATION)
            except UnsendableError:
                message = _("The settings of %(label)s make no request. Open it in the workbench to see why.")
                raise ValidationError(message % {"label": ask.cell.variant.label}) from None
        return self._makers[ask.source]


class Outbox:
    """The calls that one transaction starts."""

    def __init__(self, evaluation: Evaluation, purse: Purse, worker: str) -> None:
        self._evaluation, self._purse, self._worker = evaluation, purse, worker
        self._added: list[tuple[Ask, Run, Share]] = []
        self._unsaved: list[Run] = []
        self._has_budget: dict[UUID | None, bool] = {None: False}

    def add(self, ask: Ask, job: Job) -> bool:
        """False if it must wait for money that calls in flight hold. ValidationError if waiting will not help."""
        team_id = job.connection.team_id
        if team_id and team_id not in self._has_budget:
            self._has_budget[team_id] = locked_budget(job.user, team_id) is not None
        try:
            share = self._purse.share_for(job, ask.cell.needs_room)
            if share is None:
                raise ValidationError(_("The spending cap leaves too little for another call. Raise it to go on."))
            run = self._run_for(ask, job, share)
        except ValidationError:
            if self._purse.has_calls_in_flight:
                return False
            raise
        self._purse.set_aside(share)
        self._added.append((ask, run, share))
        ask.sent = run, job.within(share.output_allowance).within(run.output_allowance)
        return True

    def _run_for(self, ask: Ask, job: Job, share: Share) -> Run:
        if ask.prompt.pk is None:
            ask.prompt.author = job.user
            ask.prompt.save()
            held = str(ask.prompt.content)
            files = [file for file in ask.files if (file.uri or str(file.pk)) in held]
            TurnFile.objects.bulk_create(TurnFile(turn=ask.prompt, attachment=file) for file in files)
        if self._has_budget[job.connection.team_id]:
            # One at a time, as each reservation has to count the one before it.
            return store_run(job.within(share.output_allowance), ask.prompt, self._worker)
        self._unsaved.append(new_run(job, ask.prompt, self._worker, share.output_allowance))
        return self._unsaved[-1]

    def save(self) -> None:
        save_new_runs(self._unsaved)
        evaluation_id, answered, gradings = self._evaluation.pk, [], []
        for ask, run, _share in self._added:
            if ask.check_index is None:
                ask.cell.run_id = run.pk
                answered.append(ask.cell)
            else:
                gradings.append(Grading(cell_id=ask.cell.pk, check_index=ask.check_index, run_id=run.pk))
        update_rows(answered, ["run"])
        Grading.objects.bulk_create(gradings)
        Hold.objects.bulk_create(
            Hold(run_id=run.pk, evaluation_id=evaluation_id, dollars=share.dollars) for _ask, run, share in self._added
        )
