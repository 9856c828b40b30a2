"""Showing, adding, choosing and removing lanes."""

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from playground.accounts.requests import SignedInRequest
from playground.compare.board import board_of
from playground.compare.lanes import FirstLanes, Lanes, StoredLanes
from playground.compare.rounds import PAGE_ROUNDS
from playground.conversations.access import editable_conversation, readable_conversation
from playground.workbench.command import position
from playground.workbench.drafts import RADIO_DEFAULTS, SETTING_NAMES


class BoardForm(forms.Form):
    rounds = forms.IntegerField(min_value=1, required=False)


@require_POST
def board(request: SignedInRequest) -> HttpResponse:
    form = BoardForm(request.POST)
    if not form.is_valid():
        raise BadRequest("The number of rounds is not a number.")
    context = board_of(_lanes(request, to_edit=False), form.cleaned_data["rounds"] or PAGE_ROUNDS)
    return render(request, "compare/_board.html", context)


@require_POST
def choose(request: SignedInRequest) -> HttpResponse:
    """Answers with the lane's settings as the form's controls hold them."""
    lanes, letter = _lanes(request, to_edit=False), request.POST.get("letter", "")
    lane = next((lane for lane in lanes.all() if lane.letter == letter), None)
    if lane is None:
        return HttpResponse(status=409)
    lanes.choose(letter)
    draft = RADIO_DEFAULTS | lane.draft
    return JsonResponse({name: draft.get(name, "") for name in SETTING_NAMES})


@require_POST
def add(request: SignedInRequest) -> HttpResponse:
    """A page that shows no lanes asks for a comparison, and gets the one that there may be already."""
    lanes = _lanes(request, to_edit=True)
    try:
        if request.POST.get("lane") or len(lanes.all()) == 1:
            lanes.add()
    except ValidationError:
        return HttpResponse(status=409)
    return HttpResponse(status=204)


@require_POST
def remove(request: SignedInRequest) -> HttpResponse:
    lanes = _lanes(request, to_edit=True)
    lanes.keep([lane.letter for lane in lanes.all() if lane.letter != request.POST.get("letter")])
    return HttpResponse(status=204)


@require_POST
def keep(request: SignedInRequest) -> HttpResponse:
    _lanes(request, to_edit=True).keep([request.POST.get("letter", "")])
    return HttpResponse(status=204)


def _lanes(request: SignedInRequest, *, to_edit: bool) -> Lanes:
    conversation_id, tip = position(request)
    if tip is None:
        return FirstLanes(request.user)
    fetch = editable_conversation if to_edit else readable_conversation
    return StoredLanes(request.user, fetch(request.user, conversation_id))
