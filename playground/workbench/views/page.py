"""The workbench page, and what it loads on demand."""

import re
import uuid
from collections.abc import Sequence
from typing import Any

from asgiref.sync import sync_to_async
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_GET, require_POST

from playground.accounts.requests import SignedInRequest
from playground.connections.access import list_usable_connections, usable_connection
from playground.connections.catalog import model_choices, needs_refresh, refresh_models
from playground.connections.models import Connection
from playground.conversations.access import can_edit, readable_conversation, readable_turn
from playground.conversations.lanes import move_to, place_of
from playground.files.forms import attachments_in_order
from playground.gemini.json_types import JsonObject
from playground.runs.branches import Tree
from playground.workbench.drafts import RADIO_DEFAULTS, change_first_draft, first_draft
from playground.workbench.forms.panel import Panel
from playground.workbench.forms.settings import SettingsForm
from playground.workbench.starters import starters
from playground.workbench.transcript import page_ending_at


@require_GET
@ensure_csrf_cookie
def new(request: SignedInRequest) -> HttpResponse:
    if chosen := request.GET.get("connection"):
        change_first_draft(request.user, {"connection": str(usable_connection(request.user, chosen).pk)})
        return redirect("workbench:new")
    connections = list_usable_connections(request.user)
    draft = first_draft(request.user, connections)
    return _workbench(
        request, draft, connections, conversation_id=uuid.uuid4(), lane=draft.get("lane"), starters=starters()
    )


@require_GET
@ensure_csrf_cookie
def conversation(request: SignedInRequest, id: uuid.UUID) -> HttpResponse:
    found = readable_conversation(request.user, id)
    place, is_read_only = place_of(request.user, found), not can_edit(request.user, found)
    tip = (
        place.tip_id if place.lane.letter else _tip_through(request.GET.get("turn", ""), found.thread_id, place.tip_id)
    )
    team_connection = place.team_connection()
    if is_read_only:
        connections = [team_connection] if team_connection else []
    else:
        connections = list_usable_connections(request.user)
    return _workbench(
        request,
        place.draft,
        connections,
        conversation=found,
        conversation_id=id,
        is_read_only=is_read_only,
        lacks_team_connection=found.team_id and not team_connection,
        lane=place.lane.letter,
        tip=tip,
        known=place.lane.tip_id,
        page=None if place.lane.letter else page_ending_at(request.user, found.thread_id, tip),
    )


@require_GET
def earlier_turns(request: SignedInRequest, id: int) -> HttpResponse:
    tip = readable_turn(request.user, id)
    return render(request, "workbench/_turns.html", {"page": page_ending_at(request.user, tip.thread_id, tip.pk)})


@require_POST
def switch_branch(request: SignedInRequest, id: int) -> HttpResponse:
    turn = readable_turn(request.user, id)
    tip = Tree(turn.thread_id).newest_tip(turn.pk)
    found = turn.thread.conversation
    move_to(request.user, found, tip)
    context = {"page": page_ending_at(request.user, turn.thread_id, tip), "conversation_id": found.pk, "tip": tip}
    return render(request, "workbench/_moved.html", context)


@require_GET
async def models(request: SignedInRequest) -> HttpResponse:
    connection = await sync_to_async(usable_connection)(request.user, request.GET.get("connection", ""))
    if needs_refresh(connection):
        await refresh_models(connection)
    return render(request, "workbench/_model.html#choices", {"models": model_choices(connection)})


def _tip_through(wanted: str, thread_id: int, own_tip: int) -> int:
    """An address may name a turn on another branch. The reader's seat stays where it is."""
    if not re.fullmatch("[0-9]{1,18}", wanted):
        return own_tip
    tree, turn_id = Tree(thread_id), int(wanted)
    return tree.newest_tip(turn_id) if turn_id in tree and turn_id not in tree.branch(own_tip) else own_tip


def _workbench(
    request: SignedInRequest, draft: JsonObject, connections: Sequence[Connection], **context: Any
) -> HttpResponse:
    form = SettingsForm(RADIO_DEFAULTS | draft, request.user, connections)
    connection = None if context.get("is_read_only") else form.chosen_connection
    context |= {
        "panel": Panel(form, is_read_only=context.get("is_read_only", False)),
        "connection": connection,
        "models": model_choices(connection) if connection else [],
        "models_are_stale": connection and needs_refresh(connection),
        "draft": draft,
        "attachments": attachments_in_order(request.user, draft.get("attachments", [])),
    }
    return render(request, "workbench/page.html", context)
