from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.connections.mcp_forms import McpDialogForm


@require_http_methods(["GET", "POST"])
@sensitive_post_parameters()
def server(request: SignedInRequest) -> HttpResponse:
    """The empty dialog, and what it posts. A filled form is never drawn, so no header can come back in a page."""
    if request.method == "GET":
        return render(request, "connections/_mcp_dialog.html", {"form": McpDialogForm(None, request.user)})
    form = McpDialogForm(request.POST, request.user)
    if form.is_valid():
        return JsonResponse({"server": form.save()})
    return JsonResponse({"errors": {name: " ".join(map(str, errors)) for name, errors in form.errors.items()}})


@require_POST
def remove_headers(request: SignedInRequest, id: UUID) -> HttpResponse:
    request.user.mcp_secrets.filter(pk=id).delete()
    if request.htmx:
        return HttpResponse(status=204)
    messages.success(request, _("Removed the headers."))
    return redirect("connections:list")
