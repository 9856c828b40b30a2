"""The buttons in a team's list of members. Each comes back to the team's page, with a message."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.teams import members
from playground.teams.access import team_of
from playground.teams.forms import RoleForm
from playground.teams.models import Role


@require_POST
def change_role(request: SignedInRequest, team_id: UUID, user_id: int) -> HttpResponse:
    team = team_of(request.user, team_id, [Role.OWNER])
    form = RoleForm(request.POST)
    with _refusal_shown(request):
        if not form.is_valid():
            raise ValidationError(_("Choose Editor or Viewer."))
        role = form.cleaned_data["role"]
        member = members.change_role(request.user, team_id, user_id, role)
        messages.success(request, _("%(name)s now has the role %(role)s.") % {"name": member, "role": role.label})
    return redirect(team)


@require_POST
def remove(request: SignedInRequest, team_id: UUID, user_id: int) -> HttpResponse:
    with _refusal_shown(request):
        member = members.remove(request.user, team_id, user_id)
        messages.success(request, _("%(name)s is no longer in the team.") % {"name": member})
    return redirect("teams:detail", team_id)


@require_POST
def hand_over(request: SignedInRequest, team_id: UUID, user_id: int) -> HttpResponse:
    with _refusal_shown(request):
        member = members.hand_over(request.user, team_id, user_id)
        messages.success(request, _("%(name)s now owns the team, and you are an editor.") % {"name": member})
    return redirect("teams:detail", team_id)


@require_POST
def leave(request: SignedInRequest, team_id: UUID) -> HttpResponse:
    with _refusal_shown(request):
        team = members.leave(request.user, team_id)
        messages.success(request, _("You have left %(team)s.") % {"team": team})
        return redirect("teams:list")
    return redirect("teams:detail", team_id)


@contextmanager
def _refusal_shown(request: SignedInRequest) -> Iterator[None]:
    try:
        yield
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
