from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from playground.accounts.requests import SignedInRequest
from playground.connections.forms import AllowedHostForm
from playground.connections.models import AllowedHost


@require_http_methods(["GET", "POST"])
def allowed_hosts(request: SignedInRequest) -> HttpResponse:
    _require_administrator(request)
    form = AllowedHostForm(request.POST or None)
    if form.is_valid():
        allowed, _created = AllowedHost.objects.get_or_create(host=form.cleaned_data["host"])
        messages.success(request, _("Everyone's connections may now reach %(host)s.") % {"host": allowed.host})
        return redirect("connections:allowed_hosts")
    return render(request, "connections/allowed_hosts.html", {"form": form, "hosts": AllowedHost.objects.all()})


@require_POST
def remove_host(request: SignedInRequest, id: int) -> HttpResponse:
    _require_administrator(request)
    get_object_or_404(AllowedHost, pk=id).delete()
    return redirect("connections:allowed_hosts")


def _require_administrator(request: SignedInRequest) -> None:
    if not request.user.is_administrator:
        raise Http404
