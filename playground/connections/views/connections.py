from uuid import UUID

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from playground.accounts.requests import SignedInRequest
from playground.connections.access import own_connection, usable_connection, usable_connections
from playground.connections.changes import delete_connection, save_connection
from playground.connections.diagnosis import diagnose
from playground.connections.forms import ConnectionForm, FirstKeyForm, ServerConnectionForm, TeamConnectionForm
from playground.connections.models import Connection
from playground.connections.presets import PRESETS
from playground.connections.server_wide import SANDBOX_ID
from playground.teams.access import team_of, teams_of
from playground.teams.models import Role


@require_safe
def connection_list(request: SignedInRequest) -> HttpResponse:
    owned_teams = set(teams_of(request.user, [Role.OWNER]))
    rows = [
        (connection, connection.team in owned_teams if connection.team else connection.is_managed_by(request.user))
        for connection in usable_connections(request.user)
    ]
    has_real_one = any(not connection.is_simulated for connection, _is_managed in rows)
    context = {"rows": rows, "has_real_one": has_real_one, "mcp_secrets": request.user.mcp_secrets.all()}
    return render(request, "connections/list.html", context)


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
def new(request: SignedInRequest, team_id: UUID | None = None) -> HttpResponse:
    preset = PRESETS.get(request.GET.get("preset", "google"))
    initial = {"name": preset.name, "base_url": preset.base_url} if preset else {}
    team = team_of(request.user, team_id, [Role.OWNER]) if team_id else None
    connection = Connection(team=team) if team else Connection(owner=request.user)
    form = _form_class(connection)(request.POST or None, instance=connection, initial=initial)
    return _save_or_show(request, form, presets=PRESETS.values())


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
def edit(request: SignedInRequest, id: UUID) -> HttpResponse:
    connection = own_connection(request.user, id)
    form = _form_class(connection)(request.POST or None, instance=connection)
    return _save_or_show(request, form, connection=connection)


@require_POST
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    connection = own_connection(request.user, id)
    if connection.is_from_environment:
        remedy = _("To remove this connection, unset %(variable)s and restart the server.")
        messages.error(request, remedy % {"variable": connection.key_variable})
    else:
        delete_connection(request.user, connection)
        messages.success(request, _("Deleted “%(name)s”.") % {"name": connection.name})
    return redirect("connections:list")


@require_POST
async def test(request: SignedInRequest, id: UUID) -> HttpResponse:
    connection = await sync_to_async(usable_connection)(request.user, id)
    # A test may generate a token, which no budget would count.
    if connection.team_id and not await sync_to_async(connection.is_managed_by)(request.user):
        raise Http404
    return TemplateResponse(request, "connections/_verdict.html", {"verdict": await diagnose(connection)})


@require_POST
@sensitive_post_parameters()
def first_key(request: SignedInRequest) -> HttpResponse:
    form = FirstKeyForm(request.POST)
    if not form.is_valid():
        return render(request, "connections/_first_key.html#errors", {"first_key_errors": form.errors})
    preset = PRESETS[form.cleaned_data["preset"]]
    connection = Connection(owner=request.user, name=preset.name, base_url=preset.base_url)
    connection.set_key(form.cleaned_data["key"])
    save_connection(request.user, connection)
    return _leave_for(request, f"/?connection={connection.pk}")


@require_safe
def sandbox(request: SignedInRequest) -> HttpResponse:
    return redirect(f"/?connection={SANDBOX_ID}")


def _form_class(connection: Connection) -> type[ServerConnectionForm]:
    if connection.is_from_environment:
        return ServerConnectionForm
    return TeamConnectionForm if connection.team_id else ConnectionForm


def _save_or_show(request: SignedInRequest, form: ServerConnectionForm, **context: object) -> HttpResponse:
    if form.is_valid():
        saved = form.save_as(request.user)
        messages.success(request, _("Saved “%(name)s”. Press Test to try it.") % {"name": saved.name})
        return _leave_for(request, resolve_url("connections:list"))
    fragment = "#fields" if form.is_bound and request.htmx else ""
    return render(request, f"connections/form.html{fragment}", {"form": form, **context})


def _leave_for(request: SignedInRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
