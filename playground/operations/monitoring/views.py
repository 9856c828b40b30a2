from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from playground.operations.monitoring.metrics import exposition
from playground.operations.monitoring.readiness import findings


@login_not_required
@require_safe
@never_cache
def ready(request: HttpRequest) -> HttpResponse:
    found = findings()
    words = {name: "ok" if passed else "failing" for name, passed in found.items()}
    return JsonResponse(words, status=200 if all(found.values()) else 503)


@login_not_required
@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not constant_time_compare(token.strip(), settings.METRICS_TOKEN):
        words = "Send PLAYGROUND_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(words, "text/plain", status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(exposition(), "text/plain; version=0.0.4; charset=utf-8")
