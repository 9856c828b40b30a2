from uuid import UUID

from asgiref.sync import sync_to_async
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from playground.accounts.requests import SignedInRequest
from playground.connections.access import own_connection, usable_connection
from playground.connections.catalog import is_offered, model_choices, refresh_models, store_edits
from playground.connections.diagnosis import explain
from playground.connections.facts_form import FactsForm, ModelIdForm
from playground.connections.models import Connection
from playground.gemini.errors import Failure, Kind


@require_safe
def model_list(request: SignedInRequest, id: UUID) -> HttpResponse:
    return _models_page(request, usable_connection(request.user, id), ModelIdForm())


@require_POST
async def refresh(request: SignedInRequest, id: UUID) -> HttpResponse:
    connection = await sync_to_async(usable_connection)(request.user, id)
    failure = await refresh_models(connection)
    context = await sync_to_async(_catalog)(request, connection, failure)
    return TemplateResponse(request, "connections/models.html#catalog", context)


@require_http_methods(["GET", "POST"])
def edit_model(request: SignedInRequest, id: UUID) -> HttpResponse:
    """The model id is in the query, since it may hold slashes."""
    connection = own_connection(request.user, id)
    id_form = ModelIdForm(request.GET)
    if not id_form.is_valid():
        return _models_page(request, connection, id_form)
    model_id = id_form.cleaned_data["model"]
    if "reset" in request.POST:
        store_edits(connection, model_id, None)
        messages.success(request, _("Your changes to %(model)s are gone.") % {"model": model_id})
        return redirect("connections:models", id)
    form = FactsForm(request.POST or None, connection, model_id)
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved %(model)s.") % {"model": model_id})
        return redirect("connections:models", id)
    context = {
        "connection": connection,
        "model_id": model_id,
        "form": form,
        "is_edited": model_id in connection.edited_models,
        "is_offered": is_offered(connection, model_id),
    }
    return render(request, "connections/model.html", context)


def _models_page(request: SignedInRequest, connection: Connection, id_form: ModelIdForm) -> HttpResponse:
    remembered = Failure(Kind(connection.list_failure)) if connection.list_failure else None
    return render(request, "connections/models.html", _catalog(request, connection, remembered) | {"id_form": id_form})


def _catalog(request: SignedInRequest, connection: Connection, failure: Failure | None) -> dict[str, object]:
    return {
        "connection": connection,
        "models": model_choices(connection),
        "is_managed": connection.is_managed_by(request.user),
        "verdict": explain(failure) if failure else None,
    }
