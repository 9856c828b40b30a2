"""What the form can do: keep a draft, run, answer calls, and run again."""

from functools import partial

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import editable_conversation, editable_run, editable_turn
from playground.conversations.mocks import Mocks, calls_of
from playground.conversations.sending import before_teammates_run, run_again, send_prompt
from playground.core.prepared import first, prepared
from playground.gemini.reply import Status
from playground.gemini.variables import OPENING
from playground.runs.audiences import Audience
from playground.runs.models import Run
from playground.runs.transcript import entry_for
from playground.workbench.co_editing import merge_edits
from playground.workbench.command import (
    SENT,
    Command,
    answer_with_messages,
    conversation_of,
    position,
    refuse,
    refuse_conflict,
    settings_form,
    show,
)
from playground.workbench.drafts import change_first_draft, draft_changes
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.prompt import PromptForm
from playground.workbench.forms.results import ResultsForm, as_typed
from playground.workbench.transcript import Page

_waiting_for_results = prepared(lambda id: Run.objects.filter(pk=id, status=Status.NEEDS_ACTION))


@require_POST
def save_draft(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = position(request)
    if tip is None:
        is_saved = change_first_draft(request.user, draft_changes(request.POST), request.POST.get("lane", ""))
    else:
        conversation = editable_conversation(request.user, conversation_id)
        is_saved = not merge_edits(request.user, conversation.pk, request.POST).has_conflict
    if not is_saved:
        return trigger_client_event(HttpResponse(status=409), "settings-conflict")
    panel = Panel(settings_form(request, request.POST))
    return render(request, "workbench/_feedback.html", {"panel": panel, "shows_estimate": True})


@require_POST
def run(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = position(request)
    after = None if tip is None else editable_turn(request.user, tip)
    conversation = after.thread.conversation if after else None
    command, prompt_form = Command(request, conversation), PromptForm(request.POST, request.user)
    form = command.form
    if command.has_conflict:
        return refuse_conflict(request, form)
    if form.errors or prompt_form.errors:
        return refuse(request, form, [str(error) for errors in prompt_form.errors.values() for error in errors])
    passed = None
    if after and conversation and conversation.team_id:
        after, passed = before_teammates_run(request.user, after)
    waiting = first(_waiting_for_results(tip)) if tip else None
    if waiting and (calls := calls_of(waiting)) and not request.POST.get("drop_calls"):
        return answer_with_messages(request, "workbench/_results.html#unanswered", form, calls=len(calls))
    prompt = prompt_form.to_prompt()
    try:
        sent = send_prompt(command.order(SENT), conversation_id, after, prompt)
    except ValidationError as error:
        return refuse(request, form, error.messages)
    if waiting or not sent.extends_branch or OPENING in prompt.text or sent.run.settings.get("variables"):
        return show(request, sent, is_new=tip is None, passed=passed)
    files, audience_of = (
        {str(file.pk): file for file in prompt.attachments},
        partial(Audience.of_reader, request.user.pk),
    )
    entries = [entry_for(sent.prompt, files, audience_of), entry_for(sent.run.turn, {}, audience_of)]
    return show(request, sent, Page(entries, is_addition=True), is_new=tip is None)


@require_POST
def answer(request: SignedInRequest, id: int) -> HttpResponse:
    """Send the results of a reply's calls. The prompt that is being typed stays in the draft."""
    conversation_id, _tip = position(request)
    mocks = Mocks(editable_run(request.user, id))
    if not mocks.calls:
        raise Http404
    command, results = Command(request, conversation_of(mocks.run)), ResultsForm(request.POST, request.user, mocks)
    form = command.form
    if command.has_conflict:
        return refuse_conflict(request, form)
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
            return show(request, sent, saved_mocks=saved.get("mock_results"))
    return answer_with_messages(request, "workbench/_results.html#errors", form, form=results, errors=errors)


@require_POST
def retry(request: SignedInRequest, id: int) -> HttpResponse:
    earlier = editable_run(request.user, id)
    command = Command(request, conversation_of(earlier))
    if command.has_conflict:
        return refuse_conflict(request, command.form)
    if command.form.errors:
        return refuse(request, command.form, [])
    try:
        return show(request, run_again(command.order({}), earlier))
    except ValidationError as error:
        return refuse(request, command.form, error.messages)
