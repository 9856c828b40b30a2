"""What the form can do: keep a draft, run, and run again."""

from collections.abc import Sequence
from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url, reswap

from playground.accounts.requests import SignedInRequest
from playground.connections.access import usable_connections
from playground.conversations.access import own_run, own_turn
from playground.conversations.sending import Order, Sent, run_again, send_prompt
from playground.gemini.json_types import JsonObject
from playground.runs.rush import accepting_prompt
from playground.workbench.drafts import (
    change_first_draft,
    change_lane_draft,
    draft_changes,
    settings_draft,
    whole_draft,
)
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.prompt import PositionForm, PromptForm
from playground.workbench.forms.settings import SettingsForm
from playground.workbench.transcript import Page, entry_for, page_ending_at


@require_POST
def save_draft(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = _position(request)
    if tip is None:
        change_first_draft(request.user, draft_changes(request.POST))
    else:
        change_lane_draft(request.user, conversation_id, draft_changes(request.POST))
    return render(request, "workbench/_feedback.html", {"panel": Panel(_settings_form(request))})


@require_POST
@accepting_prompt()
def run(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = _position(request)
    after = None if tip is None else own_turn(request.user, tip)
    form, prompt_form = _settings_form(request), PromptForm(request.POST, request.user)
    if form.errors or prompt_form.errors:
        return _refuse(request, form, [str(error) for errors in prompt_form.errors.values() for error in errors])
    prompt = prompt_form.to_prompt()
    try:
        sent = send_prompt(_order(request, form, settings_draft(request.POST)), conversation_id, after, prompt)
    except ValidationError as error:
        return _refuse(request, form, error.messages)
    if not sent.extends_branch:
        return _show(request, sent, keeps_title=after is not None)
    files = {str(file.pk): file for file in prompt.attachments}
    added = Page([entry_for(sent.prompt, files), entry_for(sent.run.turn, {})])
    return _show(request, sent, added, keeps_title=after is not None)


@require_POST
def retry(request: SignedInRequest, id: int) -> HttpResponse:
    earlier = own_run(request.user, id)
    form = _settings_form(request)
    if form.errors:
        return _refuse(request, form, [])
    try:
        return _show(request, run_again(_order(request, form, whole_draft(request.POST)), earlier), keeps_title=True)
    except ValidationError as error:
        return _refuse(request, form, error.messages)


def _position(request: SignedInRequest) -> tuple[UUID, int | None]:
    form = PositionForm(request.POST)
    if not form.is_valid():
        raise BadRequest("The request names no conversation.")
    return form.cleaned_data["conversation"], form.cleaned_data["tip"]


def _settings_form(request: SignedInRequest) -> SettingsForm:
    return SettingsForm(request.POST, request.user, list(usable_connections(request.user)))


def _order(request: SignedInRequest, form: SettingsForm, draft: JsonObject) -> Order:
    assert form.chosen_connection
    return Order(request.user, form.chosen_connection, form.settings(), draft)


def _refuse(request: SignedInRequest, form: SettingsForm, prompt_errors: Sequence[str]) -> HttpResponse:
    """Only messages go back. The controls stay as they are, so nothing typed can be lost."""
    context = {"panel": Panel(form, is_running=True), "prompt_errors": prompt_errors, "is_refusal": True}
    return reswap(render(request, "workbench/_feedback.html", context, status=422), "none")


def _show(request: SignedInRequest, sent: Sent, added: Page | None = None, *, keeps_title: bool) -> HttpResponse:
    """Append the added turns to the page or, without any, show the branch afresh."""
    conversation = sent.conversation
    context = {
        "page": added or page_ending_at(conversation.thread_id, sent.run.pk),
        "conversation": conversation,
        "conversation_id": conversation.pk,
        "tip": sent.run.pk,
        "keeps_title": keeps_title,
    }
    response = reswap(render(request, "workbench/_moved.html", context), "beforeend" if added else "innerHTML")
    return replace_url(response, conversation.get_absolute_url())
