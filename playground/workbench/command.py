"""What every command that is sent with the workbench's form has in common: reading it, refusing, and showing."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django_htmx.http import replace_url, reswap, trigger_client_event

from playground.accounts.requests import SignedInRequest
from playground.connections.access import list_usable_connections
from playground.conversations.models import Conversation
from playground.conversations.sending import Order, Sent
from playground.gemini.json_types import JsonObject
from playground.runs.models import Origin, Run
from playground.workbench.co_editing import Merged, merge_edits
from playground.workbench.drafts import whole_draft
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.prompt import PositionForm
from playground.workbench.forms.settings import SettingsForm
from playground.workbench.transcript import Page, page_ending_at
from playground.workbench.views.moving import show_branch

SENT: JsonObject = {"prompt": "", "attachments": []}


class Command:
    """The form that a run is asked with. In a shared conversation, others' newer settings stand in for the page's."""

    def __init__(self, request: SignedInRequest, conversation: Conversation | None) -> None:
        self.user, self.lane = request.user, request.POST.get("lane", "")
        if conversation and (conversation.team_id or self.lane):
            merged, self._unsaved = merge_edits(request.user, conversation.pk, request.POST, is_running=True), {}
        else:
            merged, self._unsaved = Merged(request.POST), whole_draft(request.POST)
        self.has_conflict = merged.has_conflict
        self.form = settings_form(request, merged.form_data)

    def order(self, changes: JsonObject) -> Order:
        assert self.form.chosen_connection
        return Order(self.user, self.form.chosen_connection, self.form.settings(), self._unsaved | changes, self.lane)


def position(request: SignedInRequest) -> tuple[UUID, int | None]:
    form = PositionForm(request.POST)
    if not form.is_valid():
        raise BadRequest("The request names no conversation.")
    return form.cleaned_data["conversation"], form.cleaned_data["tip"]


def conversation_of(run: Run) -> Conversation:
    return Conversation.objects.get(thread=run.turn.thread_id)


def settings_form(request: SignedInRequest, data: Any) -> SettingsForm:
    return SettingsForm(data, request.user, list_usable_connections(request.user))


def refuse_conflict(request: SignedInRequest, form: SettingsForm) -> HttpResponse:
    message = _("A teammate changed a setting that you changed too. Choose which to keep, then run again.")
    return trigger_client_event(refuse(request, form, [message]), "settings-conflict")


def refuse(request: SignedInRequest, form: SettingsForm, prompt_errors: Sequence[str]) -> HttpResponse:
    template = "workbench/_feedback.html"
    return answer_with_messages(request, template, form, prompt_errors=prompt_errors, is_refusal=True)


def answer_with_messages(request: SignedInRequest, template: str, form: SettingsForm, /, **more: Any) -> HttpResponse:
    """Only messages go back. The controls stay as they are, so nothing typed can be lost."""
    return reswap(render(request, template, {"panel": Panel(form, is_running=True), **more}, status=422), "none")


def show(request: SignedInRequest, sent: Sent, added: Page | None = None, **more: Any) -> HttpResponse:
    """Without `added`, the reply before is drawn again with the new turns, or else the whole branch is."""
    conversation = sent.conversation
    since = sent.prompt.parent_id if sent.extends_branch else None
    if sent.run.settings.get("variables") and Run.objects.filter(pk=since or 0, origin=Origin.WRITTEN).exists():
        # The examples before it have only now been given their values.
        since = None
    page = added or page_ending_at(request.user, conversation.thread_id, sent.run.pk, since)
    return replace_url(show_branch(request, conversation, sent.run.pk, page, **more), conversation.get_absolute_url())
