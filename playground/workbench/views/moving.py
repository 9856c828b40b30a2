from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import reswap

from playground.conversations.models import Conversation
from playground.workbench.transcript import Page


def show_branch(request: HttpRequest, conversation: Conversation, tip: int, page: Page, **more: Any) -> HttpResponse:
    """Take the open page to a new tip: add to its turns, or replace them."""
    context = {"page": page, "conversation": conversation, "conversation_id": conversation.pk, "tip": tip}
    response = render(request, "workbench/_moved.html", context | more)
    return reswap(response, "beforeend" if page.is_addition else "innerHTML")
