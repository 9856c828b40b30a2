"""What the views that change a webhook have in common."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, resolve_url
from django.template.response import TemplateResponse
from django_htmx.http import HttpResponseClientRedirect

from playground.accounts.requests import SignedInRequest
from playground.core.locks import taking_turns
from playground.gemini.errors import UpstreamError
from playground.webhooks.manage.problems import RefusedError, verdict_on
from playground.webhooks.models import Webhook

View = Callable[..., Coroutine[Any, Any, HttpResponse]]


def uninterrupted(view: View) -> View:
    """A user's changes to one thing take turns, and each ends even if the browser hangs up.

    Django cancels a view whose client has gone, which would lose a secret that the upstream gives only once.
    """

    async def in_turn(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        async with taking_turns(f"webhook.{request.user.pk}.{arguments.get('id')}"):
            return await view(request, **arguments)

    @wraps(view)
    async def wrapper(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        if request.method != "POST":
            return await view(request, **arguments)
        work = asyncio.create_task(in_turn(request, **arguments))
        try:
            return await asyncio.shield(work)
        except asyncio.CancelledError:
            await asyncio.wait([work])
            raise

    return wrapper


def explains_failure(view: View) -> View:
    """For a button: the reason goes into the page that it is on."""

    @wraps(view)
    async def wrapper(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        try:
            return await view(request, **arguments)
        except (UpstreamError, RefusedError) as error:
            verdict = verdict_on(error)
        if request.htmx:
            return TemplateResponse(request, "connections/_verdict.html", {"verdict": verdict}, status=422)
        messages.error(request, f"{verdict.headline}. {verdict.explanation}")
        return redirect("webhooks:list")

    return wrapper


def leave_for(request: SignedInRequest, place: Webhook | str, news: str = "") -> HttpResponse:
    if news:
        messages.success(request, news)
    return HttpResponseClientRedirect(resolve_url(place)) if request.htmx else redirect(place)
