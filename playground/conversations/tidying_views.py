"""Pins, the archive and the trash."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, F, Q
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations import shelves, trash
from playground.conversations.access import own_conversation, readable_conversation, trashed_conversations
from playground.conversations.forms import ShelfForm
from playground.conversations.listing import PAGE_SIZE
from playground.conversations.models import Shelf
from playground.core import limits


@require_POST
def shelve(request: SignedInRequest, id: UUID) -> HttpResponse:
    conversation, form = readable_conversation(request.user, id), ShelfForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest()
    try:
        shelves.shelve(request.user, conversation, form.cleaned_data["shelf"])
    except ValidationError as error:
        return HttpResponse(
            error.message, status=422, headers={"HX-Retarget": "#shelf-problem", "HX-Reswap": "innerHTML"}
        )
    if request.htmx:
        return render(request, "conversations/_shelved.html", {"conversation": conversation})
    return _back_to(request, "conversations:archived")


@require_GET
def archived(request: SignedInRequest) -> HttpResponse:
    conversations = shelves.on_shelf(request.user, Shelf.ARCHIVED).select_related("team")
    page = Paginator(conversations, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "conversations/archived.html", {"page": page})


@require_POST
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    conversation = own_conversation(request.user, id)
    trash.move_to_trash(conversation)
    text = _("“%(title)s” is in the trash.") % {"title": conversation.title}
    if conversation.team_id or conversation.links.filter(revoked_at=None).exists():
        text += " " + _("Nobody else can open it now. Undo shares it again as it was.")
    messages.info(request, text, extra_tags=f"undo:{reverse('conversations:restore', args=[id])}")
    return redirect("/")


@require_GET
def trashed(request: SignedInRequest) -> HttpResponse:
    is_open = Q(links__revoked_at=None) & (Q(links__expires_at=None) | Q(links__expires_at__gt=timezone.now()))
    conversations = (
        trashed_conversations(request.user)
        .select_related("team")
        .annotate(link_count=Count("links", filter=is_open), purged_at=F("trashed_at") + trash.KEPT_FOR)
    )
    page = Paginator(conversations.order_by("-trashed_at", "pk"), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "conversations/trash.html", {"page": page, "days": limits.TRASH_DAYS})


@require_POST
def restore(request: SignedInRequest, id: UUID) -> HttpResponse:
    conversation = get_object_or_404(request.user.conversations, pk=id)
    trash.restore(conversation)
    news = [_("The conversation was restored.")]
    if conversation.team:
        news.append(_("It is shared with %(team)s again.") % {"team": conversation.team.name})
    if conversation.links.open().exists():
        news.append(_("Its links work again."))
    messages.success(request, " ".join(news))
    return _back_to(request, "conversations:trash") if "page" in request.POST else redirect(conversation)


@require_POST
def destroy(request: SignedInRequest, id: UUID) -> HttpResponse:
    conversations = trashed_conversations(request.user).filter(pk=id)
    get_object_or_404(conversations)
    trash.delete_for_good(conversations)
    messages.success(request, _("The conversation was deleted for good."))
    return _back_to(request, "conversations:trash")


@require_POST
def empty_trash(request: SignedInRequest) -> HttpResponse:
    trash.delete_for_good(trashed_conversations(request.user))
    messages.success(request, _("The trash was emptied."))
    return redirect("conversations:trash")


def _back_to(request: SignedInRequest, route: str) -> HttpResponse:
    return redirect(reverse(route, query={"page": request.POST.get("page", "1")[:9]}))
