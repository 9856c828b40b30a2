from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from playground.accounts.requests import SignedInRequest
from playground.audit.models import Entry
from playground.audit.reading import page_of
from playground.teams.access import teams_of
from playground.teams.models import Role, Team


@require_safe
def server_audit(request: SignedInRequest) -> HttpResponse:
    """Private details show only where the administrator could read them anyway."""
    user = request.user
    if not user.is_administrator:
        raise PermissionDenied
    owned = set(teams_of(user, [Role.OWNER]).values_list("pk", flat=True))
    log = page_of(
        Entry.objects.all(), request.GET.get("page"), lambda entry: entry.actor_id == user.pk or entry.team_id in owned
    )
    teams = Team.objects.in_bulk({line.team_id for line in log.lines if line.team_id})
    for line in log.lines:
        if line.team_id:
            line.place = teams[line.team_id].name if line.team_id in teams else _("A deleted team")
    return render(request, "teams/server_audit.html", {"log": log})
