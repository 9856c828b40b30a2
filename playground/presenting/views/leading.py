"""The owner's side of following along: choosing a link, and saying where they stand."""

from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import own_conversation
from playground.core.reachability import absolute_url
from playground.core.secrets import UnreadableSecretError
from playground.presenting.followers import follower_count
from playground.presenting.forms import NewLinkForm, PositionForm
from playground.presenting.outlines import outline_of
from playground.presenting.positions import Position, move, position_on
from playground.presenting.views.stage import branch_to
from playground.sharing.branch import branch_of
from playground.sharing.cautions import cautions_about
from playground.sharing.links import create_link
from playground.sharing.models import Link
from playground.sharing.qr import qr_svg


@require_http_methods(["GET", "POST"])
def links(request: SignedInRequest, id: UUID, tip: int) -> HttpResponse:
    conversation = own_conversation(request.user, id)
    branch = branch_to(conversation, tip)
    form = NewLinkForm(request.POST if request.method == "POST" else None)
    open_links = conversation.links.open()
    if form.is_valid():
        try:
            return _code(request, create_link(conversation, tip, **form.options()))
        except ValidationError as error:
            form.add_error(None, error)
    found = [link for link in open_links.filter(tip__in=branch).order_by("-created_at") if _has_address(link)]
    context = {"links": found, "tip": tip, "form": form, "cautions": cautions_about(conversation, tip)}
    return render(request, "presenting/_links.html", context, status=422 if form.is_bound else 200)


@require_GET
def code(request: SignedInRequest, id: UUID, link_id: UUID) -> HttpResponse:
    return _code(request, _own_link(request, id, link_id))


@require_POST
def position(request: SignedInRequest, id: UUID, link_id: UUID) -> HttpResponse:
    link, form = _own_link(request, id, link_id), PositionForm(request.POST)
    if not form.is_valid():
        raise BadRequest("That is no position.")
    said = form.cleaned_data
    takes_over, step_id, earlier = said.pop("takes_over"), said.pop("step"), position_on(link.pk)
    if earlier and earlier.show != said["show"] and earlier.is_current and not takes_over:
        return HttpResponse(status=409)
    # Followers are told of the link's own steps only.
    steps = outline_of(branch_of(link))
    number = next((number for number, step in enumerate(steps, 1) if step.id == step_id), 0)
    shown = steps[number - 1].shown if number else []
    upcoming = steps[number].id if 0 < number < len(steps) else None
    move(link.pk, Position(shown=shown, next=upcoming, number=number, count=len(steps), **said))
    return JsonResponse({"followers": follower_count(link.pk), "is_seen": bool(number)})


def _has_address(link: Link) -> bool:
    """It has none once the key that encrypted its token is gone."""
    try:
        return bool(link.token)
    except UnreadableSecretError:
        return False


def _own_link(request: SignedInRequest, id: UUID, link_id: UUID) -> Link:
    return get_object_or_404(Link.objects.open(), conversation=own_conversation(request.user, id), pk=link_id)


def _code(request: SignedInRequest, link: Link) -> HttpResponse:
    url = absolute_url(request, link.get_absolute_url())
    return render(request, "presenting/_code.html", {"link": link, "url": url, "qr": qr_svg(url)})
