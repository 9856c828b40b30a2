from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from playground.accounts.requests import SignedInRequest
from playground.webhooks.models.inbox import new_token
from playground.webhooks.receive.access import own_inbox
from playground.webhooks.receive.addresses import inbox_url

PAGE_SIZE = 20


@require_safe
def inbox(request: SignedInRequest) -> HttpResponse:
    received = own_inbox(request.user).received.select_related("webhook", "run__turn__thread__conversation")
    received = received.defer("run__settings", "run__request", "run__turn__content").order_by("-pk")
    context = {
        "page": Paginator(received, PAGE_SIZE).get_page(request.GET.get("page")),
        "address": inbox_url(request),
    }
    is_update = request.htmx.target == "received"
    return render(request, "webhooks/inbox/page.html#received" if is_update else "webhooks/inbox/page.html", context)


@require_POST
def replace_address(request: SignedInRequest) -> HttpResponse:
    inbox = own_inbox(request.user)
    inbox.token = new_token()
    inbox.save(update_fields=["token"])
    messages.success(request, _("The inbox has a new address. Change the webhooks that point at the old one."))
    return redirect("webhooks:inbox")
