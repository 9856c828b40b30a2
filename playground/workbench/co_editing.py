"""Merging one page's edits into settings that others may have changed since it saw them."""

import json
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import QueryDict
from django.shortcuts import get_object_or_404

from playground.accounts.models import User
from playground.conversations.lanes import Place, change_draft, choose_lane, is_personal, place_of
from playground.conversations.models import Conversation
from playground.gemini.json_types import JsonObject, as_object
from playground.workbench.drafts import RADIO_DEFAULTS, SETTING_NAMES, draft_changes, whole_draft

_SHARED_NAMES = [name for name in SETTING_NAMES if not is_personal(name)]


@dataclass(frozen=True)
class Merged:
    form_data: QueryDict
    """What was posted, with the settings as they now stand."""
    has_conflict: bool = False


def shared_values(place: Place) -> dict[str, str]:
    """As a browser's controls would hold them."""
    draft = RADIO_DEFAULTS | place.draft
    return {name: draft.get(name, "").replace("\r\n", "\n") for name in _SHARED_NAMES}


def last_editor(place: Place, name: str) -> int:
    if name in place.seat.draft:
        return place.seat.user_id
    editor: int = place.lane.editors.get(name, place.lane.conversation.owner_id)
    return editor


@transaction.atomic
def merge_edits(user: User, conversation_id: UUID, posted: QueryDict, *, is_running: bool = False) -> Merged:
    """Save the fields that the page says it has changed, except those that someone else has changed too.

    The caller has checked that the user may edit.
    """
    conversation = get_object_or_404(Conversation.objects.select_for_update(), pk=conversation_id)
    letter, changes = posted.get("lane", ""), draft_changes(posted)
    place = choose_lane(user.pk, conversation, letter) if letter else place_of(user, conversation)
    if letter and place.lane.letter != letter:
        # The lane is gone, and its settings must not land in another.
        return Merged(posted, has_conflict=True)
    if not conversation.team_id:
        change_draft(place, whole_draft(posted) if is_running else changes)
        return Merged(posted)
    stored, bases = shared_values(place), _bases(posted)
    conflicts = [
        name
        for name in changes.keys() & stored.keys()
        if stored[name] not in (bases.get(name), changes[name]) and last_editor(place, name) != user.pk
    ]
    if is_running:
        changes |= {
            name: value
            for name, value in whole_draft(posted).items()
            if is_personal(name) or (name == "connection" and not stored[name])
        }
    changes = {name: value for name, value in changes.items() if name not in conflicts}
    change_draft(place, changes)
    form_data = posted.copy()
    # A run is paid for on the connection that its page shows, and never on another.
    for name in stored.keys() - changes.keys() - {"connection"}:
        form_data[name] = stored[name]
    return Merged(form_data, has_conflict=bool(conflicts))


def _bases(posted: QueryDict) -> JsonObject:
    """What each changed field held when the page last agreed with the server."""
    try:
        return as_object(json.loads(posted.get("bases") or "{}"))
    except (ValueError, RecursionError):
        raise BadRequest("The bases are not JSON.") from None
