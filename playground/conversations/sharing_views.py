"""Sharing a conversation with a team, and taking a copy of one."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import own_conversation, readable_conversation
from playground.conversations.forking import fork_conversation
from playground.conversations.models import Conversation
from playground.conversations.team_form import TeamShareForm
from playground.conversations.team_sharing import share_with_team
from playground.teams.models import Membership


@require_POST
def team(request: SignedInRequest, id: UUID) -> HttpResponse:
    conversation = own_conversation(request.user, id)
    form = TeamShareForm(conversation, request.POST)
    if form.is_valid():
        chosen = form.cleaned_data
        try:
            share_with_team(conversation, form.teams.get(chosen["team"]), chosen["access"] == "edit")
        except (Membership.DoesNotExist, Conversation.DoesNotExist):
            raise Http404 from None
    context = {"conversation": conversation, "team_form": form}
    return render(request, "conversations/_team_share.html#form", context, status=422 if form.errors else 200)


@require_POST
def fork(request: SignedInRequest, id: UUID) -> HttpResponse:
    copy = fork_conversation(request.user, readable_conversation(request.user, id))
    messages.success(request, _("This is your own copy. Only you can see it."))
    return redirect(copy)
