"""The list of teams, a team's page, and the forms on them."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Count
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from playground.accounts.requests import SignedInRequest
from playground.audit.models import Entry
from playground.audit.reading import page_of
from playground.core.reachability import absolute_url
from playground.teams import invitations, lifecycle, revoking
from playground.teams.access import membership_of, team_of
from playground.teams.forms import InvitationForm, NameForm
from playground.teams.models import Role, Team


@require_http_methods(["GET", "HEAD", "POST"])
def team_list(request: SignedInRequest) -> HttpResponse:
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect(lifecycle.create_team(request.user, form.cleaned_data["name"]))
        except ValidationError as refusal:
            form.add_error("name", refusal)
    memberships = request.user.memberships.select_related("team").annotate(size=Count("team__memberships"))
    return render(request, "teams/list.html", {"form": form, "memberships": memberships.order_by(Lower("team__name"))})


@require_safe
def detail(request: SignedInRequest, team_id: UUID) -> HttpResponse:
    return _team_page(request, team_id)


@require_POST
def rename(request: SignedInRequest, team_id: UUID) -> HttpResponse:
    team = team_of(request.user, team_id, [Role.OWNER])
    form = NameForm(request.POST)
    if form.is_valid():
        try:
            lifecycle.rename_team(request.user, team_id, form.cleaned_data["name"])
        except ValidationError as refusal:
            form.add_error("name", refusal)
        else:
            messages.success(request, _("The name is saved."))
            return redirect(team)
    form.fields["name"].widget.attrs["autofocus"] = True
    return _team_page(request, team_id, name_form=form)


@require_POST
def delete(request: SignedInRequest, team_id: UUID) -> HttpResponse:
    lifecycle.delete_team(request.user, team_id)
    messages.success(request, _("The team is deleted. Its conversations are private again."))
    return redirect("teams:list")


@require_POST
def invite(request: SignedInRequest, team_id: UUID) -> HttpResponse:
    """Answers with the link itself, as a redirect would have to keep it somewhere."""
    team = team_of(request.user, team_id, [Role.OWNER])
    form, link = InvitationForm(request.POST), ""
    if form.is_valid():
        try:
            token = invitations.invite(request.user, team_id, **form.cleaned_data)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            link = absolute_url(request, invitations.invitation_path(token))
    if request.htmx:
        context = {**_invitations_context(request, team), "invitation_form": form, "new_link": link}
        return render(request, "teams/_invitations.html", context)
    return _team_page(request, team_id, invitation_form=form, new_link=link)


@require_POST
def revoke(request: SignedInRequest, team_id: UUID, invitation_id: UUID) -> HttpResponse:
    revoking.revoke(request.user, team_id, invitation_id)
    messages.success(request, _("The invitation no longer works. Those who joined with it stay."))
    return redirect("teams:detail", team_id)


def _team_page(request: SignedInRequest, team_id: UUID, **overrides: Any) -> HttpResponse:
    own = membership_of(request.user, team_id)
    team, is_owner = own.team, own.role == Role.OWNER
    by_name = team.memberships.select_related("user").order_by(Lower("user__username"))
    context = {
        "team": team,
        "is_owner": is_owner,
        "members": sorted(by_name, key=lambda member: member.role != Role.OWNER),
    }
    if is_owner:
        context |= _invitations_context(request, team)
        context["name_form"] = NameForm(initial={"name": team.name})
        context["log"] = page_of(Entry.objects.filter(team_id=team.pk), request.GET.get("page"), lambda entry: True)
    return render(request, "teams/detail.html", context | overrides)


def _invitations_context(request: SignedInRequest, team: Team) -> dict[str, Any]:
    return {
        "team": team,
        "invitation_form": InvitationForm(),
        "invitations": team.invitations.unspent().select_related("inviter").order_by("-created_at"),
        "admits_newcomers": invitations.may_invite_newcomers(request.user),
    }
