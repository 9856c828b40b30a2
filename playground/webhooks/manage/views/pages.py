from uuid import UUID

from asgiref.sync import sync_to_async
from django.http import HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_http_methods, require_safe

from playground.accounts.requests import SignedInRequest
from playground.connections.server_wide import SANDBOX_ID
from playground.gemini.errors import Kind, UpstreamError
from playground.webhooks.access import own_webhook, own_webhooks
from playground.webhooks.destinations import obstacle
from playground.webhooks.manage import operations
from playground.webhooks.manage.back_ends import LOCAL_EVENTS
from playground.webhooks.manage.forms import LOCAL, EditWebhookForm, NewWebhookForm, RotationForm, WebhookForm
from playground.webhooks.manage.problems import RefusedError, verdict_on
from playground.webhooks.manage.signing_secrets import take_new_secret
from playground.webhooks.manage.views.answers import leave_for, uninterrupted
from playground.webhooks.models import Webhook
from playground.webhooks.receive.addresses import inbox_url, is_reachable_from_outside


@require_safe
def webhook_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "webhooks/list.html", {"webhooks": own_webhooks(request.user)})


@require_safe
@sensitive_variables()
def detail(request: SignedInRequest, id: UUID) -> HttpResponse:
    webhook = own_webhook(request.user, id)
    # Neither a HEAD nor a browser's guess at the next page is seen by anyone.
    is_seen = request.method == "GET" and "prefetch" not in request.headers.get("Sec-Purpose", "")
    context = {
        "webhook": webhook,
        "new_secret": take_new_secret(webhook) if is_seen else "",
        "rotation": RotationForm(),
        "points_at_inbox": webhook.uri == inbox_url(request),
        "obstacle": obstacle(webhook, webhook.uri),
    }
    return render(request, "webhooks/detail.html", context)


@require_http_methods(["GET", "POST"])
@uninterrupted
async def new(request: SignedInRequest) -> HttpResponse:
    form = await sync_to_async(NewWebhookForm)(request.POST if request.method == "POST" else None, request.user)
    if not await sync_to_async(form.is_valid)():
        return await _show(request, form)
    webhook = form.webhook()
    try:
        await operations.create(webhook)
    except (UpstreamError, RefusedError) as error:
        return await _show(request, form, error=error)
    return leave_for(request, webhook)


@require_http_methods(["GET", "POST"])
@uninterrupted
async def edit(request: SignedInRequest, id: UUID) -> HttpResponse:
    webhook = await sync_to_async(own_webhook)(request.user, id)
    if not webhook.can_be_changed:
        return leave_for(request, webhook)
    form = EditWebhookForm(request.POST if request.method == "POST" else None, webhook)
    if not await sync_to_async(form.is_valid)():
        return await _show(request, form, webhook)
    changes = form.changes()
    try:
        await operations.update(webhook, changes)
    except (UpstreamError, RefusedError) as error:
        return await _show(request, form, webhook, error)
    return leave_for(request, webhook, _("Saved.") if changes else _("Nothing had changed."))


async def _show(
    request: SignedInRequest,
    form: WebhookForm,
    webhook: Webhook | None = None,
    error: UpstreamError | RefusedError | None = None,
) -> HttpResponse:
    context = {
        "form": form,
        "webhook": webhook,
        "verdict": verdict_on(error) if error else None,
        "lacks_api": isinstance(error, UpstreamError) and error.failure.kind == Kind.NO_WEBHOOKS,
        "inbox_url": await sync_to_async(inbox_url)(request),
        "obstacle": await sync_to_async(obstacle)(webhook, webhook.uri) if webhook and not form.is_bound else "",
        "is_reachable": is_reachable_from_outside(),
        "local": LOCAL,
        "local_events": LOCAL_EVENTS,
        "sandbox_id": SANDBOX_ID,
    }
    fragment = "#form" if form.is_bound and request.htmx else ""
    return TemplateResponse(request, f"webhooks/form.html{fragment}", context)
