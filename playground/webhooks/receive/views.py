from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from playground.accounts.requests import SignedInRequest
from playground.webhooks.receive.access import own_inbox
from playground.webhooks.receive.addresses import inbox_url
from playground.webhooks.receive.replacing import replace_token

PAGE_SIZE = 20


class Place(forms.Form):
    """A page starts at a delivery and not at a count, so that new arrivals do not shift it."""

    before = forms.IntegerField(min_value=1)


@require_safe
def inbox(request: SignedInRequest) -> HttpResponse:
    return render(request, "webhooks/inbox/page.html", {"address": inbox_url(request), **_one_page(request)})


@require_safe
def received(request: SignedInRequest) -> HttpResponse:
    return render(request, "webhooks/inbox/_received.html", _one_page(request))


@require_POST
def replace_address(request: SignedInRequest) -> HttpResponse:
    if left_behind := replace_token(request.user):
        message = _("The inbox has a new address. These still point at the retired one, so edit them: %(names)s.")
        names = ", ".join(f"{webhook.name or webhook.upstream_id} ({webhook.deliverer})" for webhook in left_behind)
        messages.warning(request, message % {"names": names})
    else:
        messages.success(request, _("The inbox has a new address."))
    return redirect("webhooks:inbox")


def _one_page(request: SignedInRequest) -> dict[str, Any]:
    place = Place(request.GET)
    before = place.cleaned_data["before"] if place.is_valid() else None
    deliveries = own_inbox(request.user).received.select_related("webhook", "run__turn__thread__conversation")
    deliveries = deliveries.defer("run__settings", "run__request", "run__turn__content").order_by("-pk")
    found = list((deliveries.filter(pk__lt=before) if before else deliveries)[: PAGE_SIZE + 1])
    older = found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None
    return {"deliveries": found[:PAGE_SIZE], "before": before, "older": older}
