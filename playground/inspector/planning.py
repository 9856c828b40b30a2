"""The job that Run would start for the posted form, made by the same steps and never started."""

from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import editable_turn
from playground.conversations.sending import before_teammates_run
from playground.gemini.reply import Status
from playground.runs.jobs import Job, Prompt, prepare_job
from playground.runs.ledger.reserving import reserve, sizes_of
from playground.runs.models import Run, Turn
from playground.runs.uploads import too_large_to_send_inline
from playground.workbench.command import Command, position
from playground.workbench.forms.prompt import PromptForm
from playground.workbench.forms.settings import SettingsForm


@dataclass(frozen=True)
class Plan:
    job: Job
    after: Turn | None
    prompt: Prompt | None
    notes: list[str]


class _OptionalPromptForm(PromptForm):
    def clean(self) -> None:
        """There is a request to look at before anything is typed."""


def plan(request: SignedInRequest) -> Plan:
    """Raises ValidationError."""
    _conversation_id, tip = position(request)
    after = None if tip is None else editable_turn(request.user, tip)
    conversation = after.thread.conversation if after else None
    command, prompt_form = Command(request, conversation), _OptionalPromptForm(request.POST, request.user)
    if command.has_conflict:
        raise ValidationError(_("A teammate changed a setting that you changed too. Choose which to keep."))
    if errors := [*_labelled_errors(command.form), *(str(each) for of in prompt_form.errors.values() for each in of)]:
        raise ValidationError(errors)
    if after and conversation and conversation.team_id:
        after = before_teammates_run(request.user, after)[0]
    order, typed = command.order({}), prompt_form.to_prompt()
    prompt = typed if typed.text or typed.files else None
    job = prepare_job(order.user, order.connection, order.settings, after, prompt)
    job, notes = _within_budget(job)
    if after and Run.objects.filter(pk=after.pk, status=Status.RUNNING).exists():
        notes.append(_("The reply that is still running will join the history when it ends."))
    notes += (
        _("%(name)s is too large to go inline. It will be uploaded first, and sent as a link.") % {"name": file.name}
        for file in too_large_to_send_inline(job, job.request)
    )
    return Plan(job, after, prompt, notes)


def _labelled_errors(form: SettingsForm) -> list[str]:
    return [
        f"{form[name].label}: {error}" if name in form.fields else str(error)
        for name, errors in form.errors.items()
        for error in errors
    ]


def _within_budget(job: Job) -> tuple[Job, list[str]]:
    if not job.connection.team_id:
        return job, []
    with transaction.atomic():
        reservation = reserve(job.user, job.connection.team_id, job.request, job.facts, sizes_of(job.files.values()))
    limited = job.within(reservation.output_allowance if reservation else None)
    note = _("The team's budget adds the limit on output tokens. It changes with what is left.")
    return limited, [] if limited is job else [note]
