from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.webhooks.access import own_webhook
from playground.webhooks.deliver import queue
from playground.webhooks.deliver.log import read_log

TEMPLATE = "webhooks/deliveries/_log.html#log"


@require_GET
def deliveries(request: SignedInRequest, id: UUID) -> HttpResponse:
    webhook = own_webhook(request.user, id)
    log = read_log(webhook, request.GET.get("page"))
    if log.version == request.GET.get("version"):
        return HttpResponse(status=204)
    return render(request, TEMPLATE, {"webhook": webhook, "log": log})


@require_POST
def send_again(request: SignedInRequest, id: UUID, message: UUID) -> HttpResponse:
    webhook = own_webhook(request.user, id)
    queue.send_again(get_object_or_404(webhook.deliveries, uuid=message))
    return render(request, TEMPLATE, {"webhook": webhook, "log": read_log(webhook, request.GET.get("page"))})
