from django.http import JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from playground.accounts.requests import SignedInRequest
from playground.webhooks.receive.addresses import inbox_url


@require_GET
@never_cache
def address(request: SignedInRequest) -> JsonResponse:
    return JsonResponse({"address": inbox_url(request)})
