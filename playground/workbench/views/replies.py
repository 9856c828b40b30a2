"""What can be done with one reply."""

from collections.abc import Iterator
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import editable_run, own_runs, readable_run
from playground.conversations.lanes import is_personal
from playground.conversations.mocks import stop_with_its_mocks
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import fold_of, read_reply
from playground.gemini.usage import Usage
from playground.rendering import displayable
from playground.runs.copies import copied_reply
from playground.runs.models import Run
from playground.runs.scene import json_html, render_text_safely
from playground.workbench.forms.settings import SECTIONS


@require_POST
def stop(request: SignedInRequest, id: int) -> HttpResponse:
    stop_with_its_mocks(editable_run(request.user, id))
    return HttpResponse(status=204)


@require_POST
def seen(request: SignedInRequest, id: int) -> HttpResponse:
    run = get_object_or_404(own_runs(request.user).only("pk"), pk=id)
    Run.objects.filter(pk=run.pk).update(is_unseen=False)
    return HttpResponse(status=204)


@require_GET
def text(request: SignedInRequest, id: int, candidate: int) -> HttpResponse:
    turn = readable_run(request.user, id).turn
    found = read_reply(turn.protocol, turn.content).candidates.get(candidate)
    if found is None:
        raise Http404
    return HttpResponse(displayable(found.text()), content_type="text/plain; charset=utf-8")


@require_GET
def details(request: SignedInRequest, id: int) -> HttpResponse:
    run = readable_run(request.user, id)
    fold = fold_of(run.turn.protocol, run.turn.content)
    is_own, content = run.user_id == request.user.pk, run.turn.content
    if not is_own:
        content = _without_webhooks(copied_reply(run.turn.protocol, content, keeps_suggestions=False))
    context = {
        "run": run,
        "is_own": is_own,
        "shows_connection": is_own or _ran_on_the_teams_connection(run),
        "reply": fold.reply,
        "usage": sum(fold.usages(), Usage()),
        "settings": list(_described(run.settings if is_own else _impersonal(run.settings))),
        "response": json_html(content),
    }
    return HttpResponse(render_text_safely("workbench/_details.html", context))


def _ran_on_the_teams_connection(run: Run) -> bool:
    return Run.objects.filter(pk=run.pk, connection__team__conversations__thread=run.turn.thread_id).exists()


def _impersonal(settings: JsonObject) -> JsonObject:
    return {name: value for name, value in settings.items() if not is_personal(name)}


def _without_webhooks(response: Any) -> Any:
    """An interaction may repeat the webhooks that it was created with."""
    if isinstance(response, dict):
        return {name: _without_webhooks(value) for name, value in response.items() if name != "webhook_config"}
    return [_without_webhooks(each) for each in response] if isinstance(response, list) else response


def _described(settings: JsonObject) -> Iterator[dict[str, Any]]:
    """What was set, in the form's order and words."""
    for section in SECTIONS:
        for label, value in section.described(settings | {"model": None}):
            if isinstance(value, dict | list):
                yield {"label": label, "html": json_html(value)}
            else:
                yield {"label": label, "text": (_("On") if value else _("Off")) if isinstance(value, bool) else value}
