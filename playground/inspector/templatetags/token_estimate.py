from typing import Any

from django import template
from django.template import Context

from playground.accounts.requests import SignedInRequest
from playground.conversations.access import readable_turn
from playground.inspector.draft_size import draft_size
from playground.inspector.tokens import Count
from playground.runs.models import Turn
from playground.workbench.command import position
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.prompt import PromptForm

register = template.Library()


@register.inclusion_tag("inspector/_estimate.html", takes_context=True)
def token_estimate(context: Context) -> dict[str, Any]:
    """Of the form that was posted, or else of the draft that the page shows."""
    request, panel = context["request"], context["panel"]
    if request.method == "POST":
        return {"count": posted_size(request, panel)}
    tip = Turn.objects.filter(pk=context["tip"]).defer("content").first() if context.get("tip") else None
    return {"count": _size(request, panel, tip, context["draft"])}


def posted_size(request: SignedInRequest, panel: Panel) -> Count:
    _conversation_id, tip = position(request)
    return _size(request, panel, None if tip is None else readable_turn(request.user, tip), request.POST)


def _size(request: SignedInRequest, panel: Panel, tip: Turn | None, typed: Any) -> Count:
    form = PromptForm(typed, request.user)
    form.is_valid()
    files = form.cleaned_data.get("attachments", ())
    return draft_size(panel.settings, panel.facts, tip, typed.get("prompt", ""), files)
