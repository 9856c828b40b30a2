"""Refresh, and the buttons beside the unclaimed webhooks that it finds."""

from uuid import UUID

from asgiref.sync import sync_to_async
from django.http import Http404, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from playground.accounts.requests import SignedInRequest
from playground.connections.models import Connection
from playground.webhooks.access import overseen_connection, own_webhooks
from playground.webhooks.manage import reconciling
from playground.webhooks.manage.forms import UnclaimedForm
from playground.webhooks.manage.views.answers import explains_failure, leave_for, uninterrupted


@require_POST
async def refresh(request: SignedInRequest) -> HttpResponse:
    reports = await reconciling.refresh(request.user)
    context = {"reports": reports, "is_refreshed": True, "webhooks": own_webhooks(request.user)}
    return TemplateResponse(request, "webhooks/list.html#webhooks" if request.htmx else "webhooks/list.html", context)


@require_POST
@uninterrupted
@explains_failure
async def take_over(request: SignedInRequest, connection_id: UUID) -> HttpResponse:
    webhook = await reconciling.take_over(request.user, *await _chosen(request, connection_id))
    return leave_for(request, webhook, _("It is yours now."))


@require_POST
@uninterrupted
@explains_failure
async def delete_unclaimed(request: SignedInRequest, connection_id: UUID) -> HttpResponse:
    await reconciling.delete_unclaimed(*await _chosen(request, connection_id))
    if request.htmx:
        # Only its row changes, so that the rest of the findings stay.
        return reswap(retarget(TemplateResponse(request, "webhooks/_report.html#deleted"), "closest li"), "innerHTML")
    return leave_for(request, "webhooks:list", _("Deleted the webhook."))


async def _chosen(request: SignedInRequest, connection_id: UUID) -> tuple[Connection, str]:
    connection = await sync_to_async(overseen_connection)(request.user, connection_id)
    form = UnclaimedForm(request.POST)
    if not form.is_valid():
        raise Http404
    return connection, form.cleaned_data["upstream_id"]
