from uuid import UUID

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from playground.accounts.requests import SignedInRequest
from playground.connections.access import own_connection, usable_connection, usable_connections
from playground.connections.diagnosis import diagnose
from playground.connections.forms import ConnectionForm, FirstKeyForm, ServerConnectionForm
from playground.connections.models import Connection
from playground.connections.presets import PRESETS
from playground.connections.server_wide import SANDBOX_ID


@require_safe
def connection_list(request: SignedInRequest) -> HttpResponse:
    rows = [(connection, connection.is_managed_by(request.user)) for connection in usable_connections(request.user)]
    has_real_one = any(not connection.is_simulated for connection, _is_managed in rows)
    context = {"rows": rows, "has_real_one": has_real_one, "mcp_secrets": request.user.mcp_secrets.all()}
    return render(request, "connections/list.html", context)


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
def new(request: SignedInRequest) -> HttpResponse:
    preset = PRESETS.get(request.GET.get("preset", "google"))
    initial = {"name": preset.name, "base_url": preset.base_url} if preset else {}
    form = ConnectionForm(request.POST or None, instance=Connection(owner=request.user), initial=initial)
    return _save_or_show(request, form, presets=PRESETS.values())


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
def edit(request: SignedInRequest, id: UUID) -> HttpResponse:
    connection = own_connection(request.user, id)
    form_class = ServerConnectionForm if connection.is_from_environment else ConnectionForm
    return _save_or_show(request, form_class(request.POST or None, instance=connection), connection=connection)


@require_POST
def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    connection = own_connection(request.user, id)
    if connection.is_from_environment:
        remedy = _("To remove this connection, unset %(variable)s and restart the server.")
        messages.error(request, remedy % {"variable": connection.key_variable})
    else:
        connection.delete()
        messages.success(request, _("Deleted “%(name)s”.") % {"name": connection.name})
    return redirect("connections:list")


@require_POST
async def test(request: SignedInRequest, id: UUID) -> HttpResponse:
    connection = await sync_to_async(usable_connection)(request.user, id)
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
    connection.save()
    return _leave_for(request, f"/?connection={connection.pk}")


@require_safe
def sandbox(request: SignedInRequest) -> HttpResponse:
    return redirect(f"/?connection={SANDBOX_ID}")


def _save_or_show(request: SignedInRequest, form: ServerConnectionForm, **context: object) -> HttpResponse:
    if form.is_valid():
        messages.success(request, _("Saved “%(name)s”. Press Test to try it.") % {"name": form.save().name})
        return _leave_for(request, resolve_url("connections:list"))
    fragment = "#fields" if form.is_bound and request.htmx else ""
    return render(request, f"connections/form.html{fragment}", {"form": form, **context})


def _leave_for(request: SignedInRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
