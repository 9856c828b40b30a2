"""What an editor is told: that its change is made, or why it is not."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import reswap, trigger_client_event

from playground.accounts.requests import SignedInRequest
from playground.branching.grafts import Graft
from playground.conversations.models import Conversation
from playground.workbench.transcript import page_ending_at
from playground.workbench.views.moving import show_branch

View = Callable[..., HttpResponse]


def answers_an_editor(view: View) -> View:
    """A ValidationError goes to the editor that posted, which keeps what was typed. Success closes it."""

    @wraps(view)
    def answer(request: SignedInRequest, **arguments: Any) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except ValidationError as error:
            response = reswap(render(request, "branching/_errors.html", {"errors": error.messages}, status=422), "none")
        return trigger_client_event(response, "branch-made") if response.status_code == 200 else response

    return answer


def require_valid(form: forms.Form) -> None:
    if form.errors:
        raise ValidationError([error for errors in form.errors.as_data().values() for error in errors])


def show_graft(request: SignedInRequest, conversation: Conversation, graft: Graft, **more: Any) -> HttpResponse:
    tip = graft.turns[-1].pk
    return show_branch(request, conversation, tip, page_ending_at(request.user, conversation.thread_id, tip), **more)
