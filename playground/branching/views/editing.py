"""Editing a turn, and removing one."""

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import reswap

from playground.accounts.requests import SignedInRequest
from playground.branching import changes
from playground.branching.forms import ReplyForm
from playground.branching.reply_text import ReplyText
from playground.branching.results import typed_results
from playground.branching.views.answers import answers_an_editor, require_valid, show_graft
from playground.conversations.access import editable_turn
from playground.conversations.lanes import move_to
from playground.conversations.sending import run_again, send_prompt
from playground.gemini.prompts import prompt_text
from playground.rendering import displayable
from playground.runs.branches import files_of
from playground.runs.jobs import Prompt
from playground.runs.models import Run, Turn
from playground.workbench.command import Command, position, refuse, refuse_conflict, show
from playground.workbench.forms.prompt import PromptForm


@require_GET
@never_cache
def editor(request: SignedInRequest, id: int) -> HttpResponse:
    turn = editable_turn(request.user, id)
    if turn.role != "user":
        text = ReplyText(turn.run)
        context = {"turn": turn, "passages": text.passages, "has_other_parts": text.has_other_parts}
        return render(request, "branching/_editor.html", context)
    files = files_of([turn.pk])[turn.pk]
    if "answers" in turn.content:
        action = reverse("workbench:answer", args=[turn.parent_id])
        return JsonResponse({"action": action, **typed_results(turn, files)})
    context = {"turn": turn, "passages": [displayable(prompt_text(turn.content))], "file_ids": list(files)}
    return render(request, "branching/_editor.html", context)


@require_POST
@answers_an_editor
def save(request: SignedInRequest, id: int) -> HttpResponse:
    turn = editable_turn(request.user, id)
    branch = changes.branch_through(turn, position(request)[1])
    if turn.role == "user":
        graft = changes.edited_prompt(request.user, turn, branch, _typed_prompt(request, turn))
    else:
        require_valid(form := ReplyForm(request.POST))
        graft = changes.edited_reply(request.user, turn.run, branch, form.cleaned_data["passages"])
    changes.grow(turn.thread.conversation.pk, graft)
    return show_graft(request, turn.thread.conversation, graft)


@require_POST
@answers_an_editor
def save_and_run(request: SignedInRequest, id: int) -> HttpResponse:
    turn = editable_turn(request.user, id)
    prompt, conversation = _typed_prompt(request, turn), turn.thread.conversation
    command = Command(request, conversation)
    if command.has_conflict:
        return refuse_conflict(request, command.form)
    if command.form.errors:
        return refuse(request, command.form, [_("Your edit was not run. Correct the settings, and try again.")])
    if prompt.content() == turn.content:
        sent = run_again(command.order({}), Run.objects.filter(turn__parent=turn).latest("pk"))
    else:
        sent = send_prompt(command.order({}), conversation.pk, turn.parent, prompt)
        # The same edit may have been run before, and then it is only shown again.
        move_to(request.user, conversation, sent.run.pk)
    return show(request, sent)


@require_POST
def remove(request: SignedInRequest, id: int) -> HttpResponse:
    turn = editable_turn(request.user, id)
    branch = changes.branch_through(turn, position(request)[1])
    try:
        graft = changes.without_turn(request.user, turn, branch)
    except ValidationError as error:
        return reswap(render(request, "branching/_notice.html", {"errors": error.messages}, status=422), "none")
    changes.grow(turn.thread.conversation.pk, graft)
    response = show_graft(request, turn.thread.conversation, graft)
    response.write(render_to_string("branching/_notice.html", {"tip": branch[-1]}))
    return response


def _typed_prompt(request: SignedInRequest, turn: Turn) -> Prompt:
    if turn.role != "user" or "answers" in turn.content:
        raise Http404
    # The composer's own prompt and files come with the settings, under their usual names.
    typed = {"prompt": request.POST.get("passages"), "attachments": request.POST.getlist("files")}
    require_valid(form := PromptForm(typed, request.user))
    return form.to_prompt()
