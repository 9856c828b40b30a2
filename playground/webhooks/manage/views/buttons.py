"""The buttons on a webhook's page."""

from uuid import UUID

from asgiref.sync import sync_to_async
from django.http import HttpResponse, HttpResponseBadRequest
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.webhooks.access import own_webhook
from playground.webhooks.manage import operations
from playground.webhooks.manage.forms import RotationForm
from playground.webhooks.manage.problems import RefusedError
from playground.webhooks.manage.reconciling import describe
from playground.webhooks.manage.views.answers import explains_failure, leave_for, uninterrupted
from playground.webhooks.models import State, Webhook


@require_POST
@uninterrupted
@explains_failure
async def fetch(request: SignedInRequest, id: UUID) -> HttpResponse:
    webhook = await _changeable(request, id)
    differences = await operations.fetch(webhook)
    return leave_for(request, webhook, describe(webhook, differences) if differences else _("It is up to date."))


@require_POST
@uninterrupted
@explains_failure
async def set_state(request: SignedInRequest, id: UUID, state: State) -> HttpResponse:
    webhook = await _changeable(request, id)
    await operations.update(webhook, {"state": state.value})
    return leave_for(request, webhook)


@require_POST
@uninterrupted
@explains_failure
async def ping(request: SignedInRequest, id: UUID) -> HttpResponse:
    webhook = await _changeable(request, id)
    await operations.ping(webhook)
    return leave_for(request, webhook, _("A ping is on its way."))


@require_POST
@uninterrupted
@explains_failure
async def rotate(request: SignedInRequest, id: UUID) -> HttpResponse:
    webhook = await _changeable(request, id)
    form = RotationForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest()
    await operations.rotate(webhook, form.cleaned_data["revocation"])
    return leave_for(request, webhook)


@require_POST
@uninterrupted
@explains_failure
async def delete(request: SignedInRequest, id: UUID) -> HttpResponse:
    webhook = await sync_to_async(own_webhook)(request.user, id)
    await operations.delete(webhook)
    return leave_for(request, "webhooks:list", _("Dismissed.") if webhook.is_removed else _("Deleted the webhook."))


async def _changeable(request: SignedInRequest, id: UUID) -> Webhook:
    webhook = await sync_to_async(own_webhook)(request.user, id)
    if not webhook.can_be_changed:
        raise RefusedError(_("This webhook can no longer be changed from here"), _("Reload its page to see why."))
    return webhook
