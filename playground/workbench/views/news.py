"""What an open page of a shared conversation has missed. It asks after each push, and after each reconnection."""

from uuid import UUID

from django import forms
from django.core.exceptions import BadRequest
from django.http import Http404, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from playground.accounts.models import User
from playground.accounts.requests import SignedInRequest
from playground.conversations.access import readable_turn
from playground.conversations.lanes import Place, keep_seat, place_of
from playground.conversations.models import Conversation
from playground.gemini.json_types import JsonObject
from playground.runs.branches import Tree
from playground.runs.models import Run
from playground.runs.transcript import pager_of
from playground.workbench.co_editing import last_editor, shared_values
from playground.workbench.forms.settings import SECTION_FIELDS, SettingsForm
from playground.workbench.transcript import page_ending_at


class KnownForm(forms.Form):
    """The last turn that the page shows, and the newest reply that it has heard of on any branch."""

    tip = forms.IntegerField()
    known = forms.IntegerField()


@require_POST
def news(request: SignedInRequest, id: UUID) -> HttpResponse:
    form = KnownForm(request.POST)
    if not form.is_valid():
        raise BadRequest("The request does not say where the page stands.")
    tip = readable_turn(request.user, form.cleaned_data["tip"])
    conversation = tip.thread.conversation
    if conversation.pk != id:
        raise Http404
    place = place_of(request.user, conversation, request.POST.get("lane", ""))
    if place.lane.letter:
        return JsonResponse({"title": conversation.title, "lane": place.lane.letter, "known": 0, **_settings(place)})
    new_tip, growth = _growth(request, conversation, tip.pk, form.cleaned_data["known"])
    keep_seat(place, new_tip)
    return JsonResponse({"title": conversation.title, **growth, **_settings(place)})


def _growth(request: SignedInRequest, conversation: Conversation, old_tip: int, known: int) -> tuple[int, JsonObject]:
    """The turn at which the page will stand, and what takes it there."""
    runs = Run.objects.filter(turn__thread=conversation.thread_id, pk__gt=known).order_by("pk")
    rows = list(runs.values_list("pk", "turn__parent", "turn__parent__parent", "user__username"))
    if not rows:
        return old_tip, {"known": known}
    tip = old_tip
    for run_id, prompt_id, after_id, _author in rows:
        if after_id == tip and prompt_id > known:
            tip = run_id
    tree = Tree(conversation.thread_id)
    branch = tree.branch(tip)
    pagers = {id: pager for id in branch if (pager := pager_of(tree.siblings(id), id))}
    growth: JsonObject = {
        "known": rows[-1][0],
        "pagers": {id: render_to_string("workbench/_pager.html", {"pager": pager}) for id, pager in pagers.items()},
    }
    if tip != old_tip:
        page = page_ending_at(request.user, conversation.thread_id, tip, since=old_tip)
        context = {"page": page, "conversation_id": conversation.pk, "tip": tip}
        growth["turns"] = render_to_string("workbench/_moved.html", context, request)
        growth["swap"] = "beforeend" if page.is_addition else "innerHTML"
    elsewhere = [(id, author) for id, *_turns, author in rows if id not in branch and author != request.user.username]
    if elsewhere:
        run_id, author = elsewhere[-1]
        growth["notice"] = render_to_string("workbench/_elsewhere.html", {"run_id": run_id, "author": author})
    return tip, growth


def _settings(place: Place) -> JsonObject:
    values, fields = shared_values(place), SettingsForm.base_fields | SECTION_FIELDS
    editors = {name: last_editor(place, name) for name in values}
    others = User.objects.filter(pk__in=set(editors.values())).exclude(pk=place.seat.user_id)
    names = dict(others.values_list("pk", "username"))
    connection = place.team_connection()
    return {
        "settings": {
            name: {"value": value, "label": fields[name].label, "editor": names.get(editors[name])}
            for name, value in values.items()
        },
        "team_connection": connection and {"id": connection.pk, "name": connection.name},
    }
