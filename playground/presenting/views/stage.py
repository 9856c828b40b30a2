"""The presenter's page, and what it loads."""

from dataclasses import asdict
from uuid import UUID

from django.http import Http404, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET, require_safe

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import can_edit, readable_conversation
from playground.conversations.lanes import place_of
from playground.conversations.models import Conversation
from playground.presenting.audiences import projector
from playground.presenting.forms import QuestionForm
from playground.presenting.outlines import outline_of
from playground.presenting.steps import step_response
from playground.runs.branches import Tree, last_connection_id
from playground.runs.models import Turn, TurnFile
from playground.sharing.serving import file_response
from playground.sharing.titles import title_of_branch


def branch_to(conversation: Conversation, tip_id: int) -> list[int]:
    get_object_or_404(Turn.objects.only("pk"), thread=conversation.thread_id, pk=tip_id)
    return Tree(conversation.thread_id).branch(tip_id)


@require_GET
@ensure_csrf_cookie
def present(request: SignedInRequest, id: UUID) -> HttpResponse:
    conversation = readable_conversation(request.user, id)
    branch = branch_to(conversation, place_of(request.user, conversation).tip_id)
    may_ask = can_edit(request.user, conversation)
    last_used = last_connection_id(branch)
    context = {
        "conversation": conversation,
        "title": title_of_branch(conversation, branch[-1]),
        "outline": [asdict(step) for step in outline_of(branch)],
        "audience": projector(request.GET),
        "question_form": QuestionForm(request.user, initial={"connection": last_used}) if may_ask else None,
        "may_share": conversation.owner_id == request.user.pk,
    }
    return render(request, "presenting/present.html", context)


@require_GET
def outline(request: SignedInRequest, id: UUID, tip: int) -> HttpResponse:
    """The steps up to a reply, and on to the round that mock results have started from it."""
    conversation = readable_conversation(request.user, id)
    branch = branch_to(conversation, tip)
    mocked = Turn.objects.filter(parent__parent=tip, parent__is_mocked=True).order_by("pk")
    branch += mocked.values_list("parent_id", "pk").last() or ()
    return JsonResponse({"outline": [asdict(step) for step in outline_of(branch)]})


@require_GET
def step(request: SignedInRequest, id: UUID, tip: int, turn: int) -> HttpResponse:
    branch = branch_to(readable_conversation(request.user, id), tip)
    return step_response(branch, turn, projector(request.GET))


@require_safe
def file(request: SignedInRequest, id: UUID, attachment: UUID, thumbnail: bool = False) -> HttpResponseBase:
    uses = TurnFile.objects.filter(turn__thread=readable_conversation(request.user, id).thread_id)
    if (use := uses.filter(attachment=attachment).select_related("attachment").first()) is None:
        raise Http404
    return file_response(request, use.attachment, thumbnail)
