from uuid import UUID

from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import retarget

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import own_conversation
from playground.conversations.forms import ListPageForm, TitleForm
from playground.conversations.listing import list_context
from playground.conversations.live import tell_team


@require_GET
def more(request: SignedInRequest) -> HttpResponse:
    form = ListPageForm(request.GET)
    if not form.is_valid():
        return HttpResponseBadRequest()
    context = list_context(request.user, form.cleaned_data["current"], form.cleaned_data["before"])
    return render(request, "conversations/_list.html", context)


@require_POST
def rename(request: SignedInRequest, id: UUID) -> HttpResponse:
    conversation = own_conversation(request.user, id)
    form = TitleForm(request.POST)
    if not form.is_valid():
        return retarget(HttpResponse(str(form["title"].errors), status=422), "#title-errors")
    conversation.title = form.cleaned_data["title"]
    conversation.save(update_fields=["title"])
    tell_team(conversation, renamed=True)
    return render(request, "conversations/_changed.html", {"conversation": conversation, "is_renamed": True})
