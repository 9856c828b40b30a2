"""What the form can do: keep a draft, run, answer calls, and run again."""

from collections.abc import Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url, reswap

from playground.accounts.requests import SignedInRequest
from playground.connections.access import usable_connections
from playground.conversations.access import editable_run, editable_turn
from playground.conversations.mocks import Mocks, calls_of
from playground.conversations.sending import Order, Sent, run_again, send_prompt
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.runs.audiences import Audience
from playground.runs.models import Run
from playground.runs.transcript import entry_for
from playground.workbench.drafts import (
    change_first_draft,
    change_lane_draft,
    draft_changes,
    whole_draft,
)
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.prompt import PositionForm, PromptForm
from playground.workbench.forms.results import ResultsForm, as_typed
from playground.workbench.forms.settings import SettingsForm
from playground.workbench.transcript import Page, page_ending_at
from playground.workbench.views.moving import show_branch


@require_POST
def save_draft(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = _position(request)
    if tip is None:
        change_first_draft(request.user, draft_changes(request.POST))
    else:
        change_lane_draft(request.user, conversation_id, draft_changes(request.POST))
    return render(request, "workbench/_feedback.html", {"panel": Panel(_settings_form(request))})


@require_POST
def run(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = _position(request)
    after = None if tip is None else editable_turn(request.user, tip)
    form, prompt_form = _settings_form(request), PromptForm(request.POST, request.user)
    if form.errors or prompt_form.errors:
        return _refuse(request, form, [str(error) for errors in prompt_form.errors.values() for error in errors])
    waiting = Run.objects.filter(pk=tip, status=Status.NEEDS_ACTION).first() if tip else None
    if waiting and (calls := calls_of(waiting)) and not request.POST.get("drop_calls"):
        return _answer_with_messages(request, "workbench/_results.html#unanswered", form, calls=len(calls))
    prompt = prompt_form.to_prompt()
    try:
        sent = send_prompt(
            _order(request, form, whole_draft(request.POST) | {"prompt": "", "attachments": []}),
            conversation_id,
            after,
            prompt,
        )
    except ValidationError as error:
        return _refuse(request, form, error.messages)
    if waiting or not sent.extends_branch:
        return _show(request, sent, keeps_title=after is not None)
    files = {str(file.pk): file for file in prompt.attachments}
    audience_of = partial(Audience.of_reader, request.user.pk)
    added = Page(
        [entry_for(sent.prompt, files, audience_of), entry_for(sent.run.turn, {}, audience_of)], is_addition=True
    )
    return _show(request, sent, added, keeps_title=after is not None)


@require_POST
def answer(request: SignedInRequest, id: int) -> HttpResponse:
    """Send the results of a reply's calls. The prompt that is being typed stays in the draft."""
    conversation_id, _tip = _position(request)
    mocks = Mocks(editable_run(request.user, id))
    if not mocks.calls:
        raise Http404
    form, results = _settings_form(request), ResultsForm(request.POST, request.user, mocks)
    is_valid = results.is_valid()
    errors = [results.error] if results.error else []
    if is_valid and not form.errors:
        saved = {}
        if new_mocks := results.new_mocks():
            form.cleaned_data["mock_results"] = (form.cleaned_data["mock_results"] or {}) | new_mocks
            saved = {"mock_results": as_typed(form.cleaned_data["mock_results"])}
        order = _order(request, form, whole_draft(request.POST) | saved)
        try:
            sent = send_prompt(order, conversation_id, mocks.run.turn, results.to_prompt())
        except ValidationError as error:
            errors = error.messages
        else:
            return _show(request, sent, saved_mocks=saved.get("mock_results"))
    return _answer_with_messages(request, "workbench/_results.html#errors", form, form=results, errors=errors)


@require_POST
def retry(request: SignedInRequest, id: int) -> HttpResponse:
    earlier = editable_run(request.user, id)
    form = _settings_form(request)
    if form.errors:
        return _refuse(request, form, [])
    try:
        return _show(request, run_again(_order(request, form, whole_draft(request.POST)), earlier))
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
    template = "workbench/_feedback.html"
    return _answer_with_messages(request, template, form, prompt_errors=prompt_errors, is_refusal=True)


def _answer_with_messages(request: SignedInRequest, template: str, form: SettingsForm, /, **more: Any) -> HttpResponse:
    """Only messages go back. The controls stay as they are, so nothing typed can be lost."""
    return reswap(render(request, template, {"panel": Panel(form, is_running=True), **more}, status=422), "none")


def _show(request: SignedInRequest, sent: Sent, added: Page | None = None, **more: Any) -> HttpResponse:
    """Without `added`, the reply before is drawn again with the new turns, or else the whole branch is."""
    conversation = sent.conversation
    since = sent.prompt.parent_id if sent.extends_branch else None
    page = added or page_ending_at(request.user, conversation.thread_id, sent.run.pk, since)
    return replace_url(show_branch(request, conversation, sent.run.pk, page, **more), conversation.get_absolute_url())
