"""The page that an invitation opens. Only a POST changes anything, as chat programs fetch links to preview them."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from playground.accounts.forms import AccountForm
from playground.accounts.models import User
from playground.teams import invitations
from playground.teams.models import Invitation, Team


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    try:
        response = _answer(request, request.GET.get("token", ""))
    except Http404:
        response = render(request, "teams/invitation_gone.html", status=404)
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def _answer(request: HttpRequest, token: str) -> HttpResponse:
    user = request.user
    if user.is_authenticated and (team := invitations.team_already_joined(user, token)):
        return redirect(team)
    invitation = invitations.open_invitation(token)
    if invitation is None:
        raise Http404
    if user.is_authenticated:
        return _as_user(request, token, invitation, user)
    if invitations.may_invite_newcomers(invitation.inviter):
        return _as_newcomer(request, token, invitation)
    return _page(request, invitation)


def _as_user(request: HttpRequest, token: str, invitation: Invitation, user: User) -> HttpResponse:
    if request.method == "POST":
        try:
            return _welcome(request, invitations.accept(token, user))
        except ValidationError as refusal:
            messages.error(request, refusal.messages[0])
    return _page(request, invitation)


def _as_newcomer(request: HttpRequest, token: str, invitation: Invitation) -> HttpResponse:
    form = AccountForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        # The password is hashed here, before the team is locked.
        user = form.save(commit=False)
        try:
            team = invitations.accept(token, user)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        except IntegrityError:
            form.add_error("username", _("That account has just been created. If it is yours, sign in."))
        else:
            login(request, user)
            return _welcome(request, team)
    return _page(request, invitation, form)


def _page(request: HttpRequest, invitation: Invitation, form: AccountForm | None = None) -> HttpResponse:
    return render(request, "teams/join.html", {"invitation": invitation, "form": form})


def _welcome(request: HttpRequest, team: Team) -> HttpResponse:
    messages.success(request, _("You have joined %(team)s.") % {"team": team})
    return redirect(team)
