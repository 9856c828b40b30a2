"""What is read of other branches: the tree, and a reply's settings."""

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.branching.grafts import settings_of
from playground.branching.overview import overview_rows
from playground.connections.access import usable_connections
from playground.conversations.access import editable_run, readable_turn
from playground.conversations.lanes import is_personal
from playground.gemini.settings import Settings
from playground.workbench.forms.filling import draft_of


@require_GET
@never_cache
def overview(request: SignedInRequest, id: int) -> HttpResponse:
    tip = readable_turn(request.user, id)
    return render(request, "branching/_overview.html", {"rows": overview_rows(tip.thread_id, tip.pk)})


@require_GET
@never_cache
def settings(request: SignedInRequest, id: int) -> HttpResponse:
    """The form's values. Those that are left out stay as the user has them."""
    run = editable_run(request.user, id)
    if run.user_id == request.user.pk and not run.origin:
        values = draft_of(Settings(**run.settings))
    else:
        values = {name: value for name, value in draft_of(settings_of(run)).items() if not is_personal(name)}
    if run.connection_id and usable_connections(request.user).filter(pk=run.connection_id).exists():
        values["connection"] = str(run.connection_id)
    return JsonResponse(values)
