"""The Share dialog."""

from dataclasses import dataclass
from functools import wraps
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from playground.accounts.policy import public_links_allowed
from playground.accounts.requests import SignedInRequest
from playground.conversations.access import own_conversation
from playground.conversations.models import Conversation
from playground.core import limits
from playground.core.middleware.headers import CONTENT_SECURITY_POLICY
from playground.core.reachability import absolute_url
from playground.core.secrets import UnreadableSecretError
from playground.runs.models import Run
from playground.sharing.access import View, own_link
from playground.sharing.cautions import cautions_about
from playground.sharing.forms import ContentForm, LinkForm
from playground.sharing.links import create_link, revoke_link
from playground.sharing.models import Link
from playground.sharing.qr import qr_svg
from playground.sharing.titles import title_of_branch

FRAMED_POLICY = CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", "frame-ancestors 'self'")


@dataclass(frozen=True)
class Row:
    link: Link
    url: str


@require_http_methods(["GET", "POST"])
def dialog(request: SignedInRequest, conversation_id: UUID, tip: int) -> HttpResponse:
    conversation = _conversation_with(request, conversation_id, tip)
    if request.method == "POST":
        return _create(request, conversation, tip)
    form = LinkForm(initial={"title": title_of_branch(conversation, tip)}, auto_id="share_%s")
    context = {"form": form, "tip": tip, "cautions": cautions_about(conversation, tip)}
    return render(request, "sharing/dialog.html", context | _listing(request, conversation))


@require_POST
def revoke(request: SignedInRequest, id: UUID) -> HttpResponse:
    link = own_link(request.user, id)
    revoke_link(link)
    return render(request, "sharing/_links.html", _listing(request, link.conversation) | {"has_revoked": True})


@require_GET
def qr_code(request: SignedInRequest, id: UUID) -> HttpResponse:
    url = _url_of(request, own_link(request.user, id))
    if not url:
        raise Http404
    return HttpResponse(qr_svg(url))


def preview_of(view: View) -> View:
    """Serve an audience's view to the owner. Thinking is in the path, as it decides what relative URLs give."""

    @wraps(view)
    def preview(request: SignedInRequest, conversation_id: UUID, tip: int, shown: str, **more: Any) -> HttpResponseBase:
        conversation = _conversation_with(request, conversation_id, tip)
        form = ContentForm(request.GET)
        if not form.is_valid():
            raise BadRequest("The preview's options are not valid.")
        link = Link(conversation=conversation, tip_id=tip, **form.options() | {"shows_thinking": shown == "thinking"})
        link.title = link.title or title_of_branch(conversation, tip)
        response = view(request, link, **more)
        response.setdefault("Content-Security-Policy", FRAMED_POLICY)
        return response

    return preview


def _conversation_with(request: SignedInRequest, conversation_id: UUID, tip: int) -> Conversation:
    conversation = own_conversation(request.user, conversation_id)
    get_object_or_404(Run.objects.only("pk"), pk=tip, turn__thread=conversation.thread_id)
    return conversation


def _create(request: SignedInRequest, conversation: Conversation, tip: int) -> HttpResponse:
    form = LinkForm(request.POST, auto_id="share_%s")
    created = None
    if form.is_valid():
        try:
            created = create_link(conversation, tip, **form.options())
        except ValidationError as error:
            form.add_error(None, error)
    context = {"form": form, "created": created} | _listing(request, conversation)
    return render(request, "sharing/_created.html", context, status=200 if created else 422)


def _listing(request: SignedInRequest, conversation: Conversation) -> dict[str, Any]:
    links = list(conversation.links.select_related("trial").order_by("-created_at"))
    return {
        "conversation": conversation,
        "rows": [Row(link, _url_of(request, link)) for link in links if link.is_open],
        "ended": [link for link in links if not link.is_open][: limits.LINKS_PER_CONVERSATION],
        "public_links_allowed": public_links_allowed(),
    }


def _url_of(request: SignedInRequest, link: Link) -> str:
    """Empty if the key that encrypted the token is gone. The link still works, and can be revoked."""
    try:
        return absolute_url(request, link.get_absolute_url())
    except UnreadableSecretError:
        return ""
