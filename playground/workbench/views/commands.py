"""What the form can do: keep a draft, run, answer calls, and run again."""

from collections.abc import Sequence
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import replace_url, reswap, trigger_client_event

from playground.accounts.requests import SignedInRequest
from playground.connections.access import usable_connections
from playground.conversations.access import editable_conversation, editable_run, editable_turn
from playground.conversations.mocks import Mocks, calls_of
from playground.conversations.models import Conversation
from playground.conversations.sending import Order, Sent, before_teammates_run, run_again, send_prompt
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.runs.audiences import Audience
from playground.runs.models import Run
from playground.runs.transcript import entry_for
from playground.workbench.co_editing import Merged, merge_edits
from playground.workbench.drafts import change_first_draft, draft_changes, whole_draft
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.prompt import PositionForm, PromptForm
from playground.workbench.forms.results import ResultsForm, as_typed
from playground.workbench.forms.settings import SettingsForm
from playground.workbench.transcript import Page, page_ending_at
from playground.workbench.views.moving import show_branch

_SENT: JsonObject = {"prompt": "", "attachments": []}


class _Command:
    """The form that a run is asked with. In a shared conversation, others' newer settings stand in for the page's."""

    def __init__(self, request: SignedInRequest, conversation: Conversation | None) -> None:
        self.user = request.user
        if conversation and conversation.team_id:
            merged, self._unsaved = merge_edits(request.user, conversation.pk, request.POST, is_running=True), {}
        else:
            merged, self._unsaved = Merged(request.POST), whole_draft(request.POST)
        self.has_conflict = merged.has_conflict
        self.form = _settings_form(request, merged.form_data)

    def order(self, changes: JsonObject) -> Order:
        assert self.form.chosen_connection
        return Order(self.user, self.form.chosen_connection, self.form.settings(), self._unsaved | changes)


@require_POST
def save_draft(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = _position(request)
    if tip is None:
        change_first_draft(request.user, draft_changes(request.POST))
    elif merge_edits(request.user, editable_conversation(request.user, conversation_id).pk, request.POST).has_conflict:
        return trigger_client_event(HttpResponse(status=409), "settings-conflict")
    return render(request, "workbench/_feedback.html", {"panel": Panel(_settings_form(request, request.POST))})


@require_POST
def run(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = _position(request)
    after = None if tip is None else editable_turn(request.user, tip)
    conversation = after.thread.conversation if after else None
    command, prompt_form = _Command(request, conversation), PromptForm(request.POST, request.user)
    form = command.form
    if command.has_conflict:
        return _refuse_conflict(request, form)
    if form.errors or prompt_form.errors:
        return _refuse(request, form, [str(error) for errors in prompt_form.errors.values() for error in errors])
    passed = None
    if after and conversation and conversation.team_id:
        after, passed = before_teammates_run(request.user, after)
    waiting = Run.objects.filter(pk=tip, status=Status.NEEDS_ACTION).first() if tip else None
    if waiting and (calls := calls_of(waiting)) and not request.POST.get("drop_calls"):
        return _answer_with_messages(request, "workbench/_results.html#unanswered", form, calls=len(calls))
    prompt = prompt_form.to_prompt()
    try:
        sent = send_prompt(command.order(_SENT), conversation_id, after, prompt)
    except ValidationError as error:
        return _refuse(request, form, error.messages)
    if waiting or not sent.extends_branch:
        return _show(request, sent, is_new=tip is None, passed=passed)
    files, audience_of = (
        {str(file.pk): file for file in prompt.attachments},
        partial(Audience.of_reader, request.user.pk),
    )
    entries = [entry_for(sent.prompt, files, audience_of), entry_for(sent.run.turn, {}, audience_of)]
    return _show(request, sent, Page(entries, is_addition=True), is_new=tip is None)


@require_POST
def answer(request: SignedInRequest, id: int) -> HttpResponse:
    """Send the results of a reply's calls. The prompt that is being typed stays in the draft."""
    conversation_id, _tip = _position(request)
    mocks = Mocks(editable_run(request.user, id))
    if not mocks.calls:
        raise Http404
    command, results = _Command(request, _conversation_of(mocks.run)), ResultsForm(request.POST, request.user, mocks)
    form = command.form
    if command.has_conflict:
        return _refuse_conflict(request, form)
    is_valid = results.is_valid()
    errors = [results.error] if results.error else []
    if is_valid and not form.errors:
        saved = {}
        if new_mocks := results.new_mocks():
            form.cleaned_data["mock_results"] = (form.cleaned_data["mock_results"] or {}) | new_mocks
            saved = {"mock_results": as_typed(form.cleaned_data["mock_results"])}
        try:
            sent = send_prompt(command.order(saved), conversation_id, mocks.run.turn, results.to_prompt())
        except ValidationError as error:
            errors = error.messages
        else:
            return _show(request, sent, saved_mocks=saved.get("mock_results"))
    return _answer_with_messages(request, "workbench/_results.html#errors", form, form=results, errors=errors)


@require_POST
def retry(request: SignedInRequest, id: int) -> HttpResponse:
    earlier = editable_run(request.user, id)
    command = _Command(request, _conversation_of(earlier))
    if command.has_conflict:
        return _refuse_conflict(request, command.form)
    if command.form.errors:
        return _refuse(request, command.form, [])
    try:
        return _show(request, run_again(command.order({}), earlier))
    except ValidationError as error:
        return _refuse(request, command.form, error.messages)


def _position(request: SignedInRequest) -> tuple[UUID, int | None]:
    form = PositionForm(request.POST)
    if not form.is_valid():
        raise BadRequest("The request names no conversation.")
    return form.cleaned_data["conversation"], form.cleaned_data["tip"]


def _conversation_of(run: Run) -> Conversation:
    return Conversation.objects.get(thread=run.turn.thread_id)


def _settings_form(request: SignedInRequest, data: Any) -> SettingsForm:
    return SettingsForm(data, request.user, list(usable_connections(request.user)))


def _refuse_conflict(request: SignedInRequest, form: SettingsForm) -> HttpResponse:
    message = _("A teammate changed a setting that you changed too. Choose which to keep, then run again.")
    return trigger_client_event(_refuse(request, form, [message]), "settings-conflict")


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
