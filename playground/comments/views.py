from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Count, F, Prefetch, Q
from django.http import HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.comments import discussions
from playground.comments.access import own_comment, readable_discussion
from playground.comments.forms import COMMENT_TEXT, PanelForm
from playground.comments.models import Comment, Discussion
from playground.conversations.access import readable_conversation, readable_turn
from playground.core import limits
from playground.runs.models import Turn


@require_GET
def panel(request: SignedInRequest, id: UUID) -> HttpResponse:
    """The discussions of one turn, or of every branch."""
    conversation = readable_conversation(request.user, id)
    form = PanelForm(request.GET)
    if not form.is_valid():
        return HttpResponseBadRequest()
    shown = Discussion.objects.filter(conversation=conversation).annotate(role=F("turn__role"))
    if turn_id := form.cleaned_data["turn"]:
        turn = get_object_or_404(Turn.objects.only("pk"), thread=conversation.thread_id, pk=turn_id)
        shown = shown.filter(turn=turn).order_by("pk")
    else:
        shown = shown.order_by("is_resolved", "turn", "pk")
    comments = Prefetch("comments", Comment.objects.select_related("author"))
    context = {
        "discussions": shown.select_related("resolved_by").prefetch_related(comments),
        "turn_id": turn_id,
        "limit": limits.COMMENT_CHARACTERS,
    }
    return render(request, "comments/_sheet.html", context)


@require_GET
def counts(request: SignedInRequest, id: UUID) -> JsonResponse:
    """For each turn that has comments, how many of them are in open discussions."""
    comments = Comment.objects.filter(discussion__conversation=readable_conversation(request.user, id))
    by_turn = comments.order_by().values_list("discussion__turn")
    return JsonResponse(dict(by_turn.annotate(open=Count("pk", filter=Q(discussion__is_resolved=False)))))


@require_POST
def start(request: SignedInRequest, id: int) -> HttpResponse:
    return _write(request, partial(discussions.start_discussion, request.user, readable_turn(request.user, id)))


@require_POST
def reply(request: SignedInRequest, id: int) -> HttpResponse:
    return _write(request, partial(discussions.reply_to, request.user, readable_discussion(request.user, id)))


@require_POST
def resolve(request: SignedInRequest, id: int, is_resolved: bool) -> HttpResponse:
    discussions.set_resolved(request.user, readable_discussion(request.user, id), is_resolved)
    return HttpResponse()


@require_POST
def edit(request: SignedInRequest, id: int) -> HttpResponse:
    return _write(request, partial(discussions.edit_comment, own_comment(request.user, id)))


@require_POST
def delete(request: SignedInRequest, id: int) -> HttpResponse:
    discussions.delete_comment(own_comment(request.user, id))
    return HttpResponse()


def _write(request: SignedInRequest, save: Callable[[str], None]) -> HttpResponse:
    try:
        save(COMMENT_TEXT.clean(request.POST.get("text")))
    except ValidationError as error:
        return HttpResponse(error.messages[0], status=422, content_type="text/plain; charset=utf-8")
    return HttpResponse()
