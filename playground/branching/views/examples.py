"""Example turns, written by hand."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import replace_url

from playground.accounts.requests import SignedInRequest
from playground.branching import changes
from playground.branching.forms import ExamplesForm
from playground.branching.views.answers import answers_an_editor, require_valid, show_graft
from playground.conversations.access import editable_conversation, editable_run
from playground.conversations.models import Conversation
from playground.runs.branches import Tree
from playground.workbench.command import conversation_of, position, settings_form
from playground.workbench.drafts import whole_draft


@require_GET
def dialog(request: SignedInRequest) -> HttpResponse:
    return render(request, "branching/_examples.html", {"has_turns": bool(request.GET.get("tip"))})


@require_POST
@answers_an_editor
def add(request: SignedInRequest) -> HttpResponse:
    conversation_id, tip = position(request)
    last = None if tip is None else editable_run(request.user, tip)
    conversation = conversation_of(last) if last else None
    if not conversation and Conversation.objects.filter(pk=conversation_id).exists():
        conversation = editable_conversation(request.user, conversation_id)
    require_valid(form := ExamplesForm(request.POST))
    # Nothing is sent, so it does not matter that there may be no connection yet.
    typed_settings = settings_form(request, request.POST)
    typed_settings.full_clean()
    at_start = form.cleaned_data["at_start"]
    graft = changes.with_examples(request.user, None if at_start else last, form.examples, typed_settings.settings())
    if last and at_start:
        graft.carry(Tree(last.turn.thread_id).branch(last.pk))
    if conversation:
        changes.grow(conversation.pk, graft, goes_on=graft.parent_id is not None)
    else:
        conversation = changes.start_with(conversation_id, graft, form.examples[0], whole_draft(request.POST))
    return replace_url(show_graft(request, conversation, graft, is_new=not last), conversation.get_absolute_url())
