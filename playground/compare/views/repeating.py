"""Run N times: asking how often, running, and showing how the answers vary."""

from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import reswap, trigger_client_event

from playground.accounts.requests import SignedInRequest
from playground.compare.answers import answer_of
from playground.compare.sending import repeat
from playground.compare.variation import variation_of
from playground.conversations.access import editable_run, readable_run
from playground.core import limits
from playground.gemini.reply import Status
from playground.runs.audiences import Audience
from playground.runs.models import Run
from playground.runs.transcript import entry_for
from playground.workbench.command import Command, conversation_of, position, settings_form
from playground.workbench.transcript import page_ending_at
from playground.workbench.views.moving import show_branch

_ANSWERED = (Status.COMPLETE, Status.NEEDS_ACTION, Status.TRUNCATED)


class TimesForm(forms.Form):
    times = forms.IntegerField(min_value=2, max_value=limits.REPEATS, initial=5)


@require_POST
def offer(request: SignedInRequest) -> HttpResponse:
    """The dialog, with the replies that these settings have had already."""
    run, form = _last_reply(request), settings_form(request, request.POST)
    context: dict[str, Any] = {"form": form, "times": TimesForm(), "lane": request.POST.get("lane")}
    if form.is_valid():
        settings = form.settings()
        alike = _siblings(run, settings.to_json())
        context |= {"model": settings.agent or settings.model} | (_outcome(request, alike) if len(alike) > 1 else {})
    return render(request, "compare/_repeat.html", context)


@require_POST
def start(request: SignedInRequest) -> HttpResponse:
    earlier, times = _last_reply(request), TimesForm(request.POST)
    conversation = conversation_of(earlier)
    command = Command(request, conversation)
    try:
        if not times.is_valid():
            raise ValidationError(_("Choose a number from 2 to %(most)d."), params={"most": limits.REPEATS})
        if command.has_conflict or command.form.errors:
            raise ValidationError(_("The settings have an error, or a teammate changed them. Close this and look."))
        run = repeat(command.order({}), earlier, times.cleaned_data["times"])
    except ValidationError as error:
        return reswap(render(request, "compare/_repeat.html#errors", {"errors": error.messages}, status=422), "none")
    page = page_ending_at(request.user, conversation.thread_id, earlier.pk)
    response = show_branch(request, conversation, earlier.pk, page)
    return trigger_client_event(response, "repeated", {"url": reverse("compare:variation", args=[run.pk])})


@require_GET
def variation(request: SignedInRequest, id: int) -> HttpResponse:
    run = readable_run(request.user, id)
    return render(request, "compare/_variation.html", _outcome(request, _siblings(run, run.settings)))


def _last_reply(request: SignedInRequest) -> Run:
    _conversation_id, tip = position(request)
    run = editable_run(request.user, tip or 0)
    if run.turn.parent_id is None:
        raise Http404
    return run


def _siblings(run: Run, settings: object) -> list[Run]:
    """The newest replies that a model gave to the same prompt with these settings."""
    runs = Run.objects.filter(turn__parent=run.turn.parent_id, turn__thread=run.turn.thread_id, origin="")
    newest = runs.select_related("turn").order_by("-pk")[: limits.VARIATION_REPLIES]
    return [each for each in newest if each.settings == settings][::-1]


def _outcome(request: SignedInRequest, runs: list[Run]) -> dict[str, Any]:
    audience_of = partial(Audience.of_reader, request.user.pk)
    running = [entry_for(run.turn, {}, audience_of) for run in runs if run.is_running]
    answers = [answer_of(run) for run in runs if run.status in _ANSWERED]
    return {
        "newest": runs[-1] if runs else None,
        "running": running,
        "unanswered": [answer_of(run) for run in runs if not run.is_running and run.status not in _ANSWERED],
        "variation": variation_of(answers),
        "field_limit": f":{limits.DIFF_FIELDS}",
    }
