"""The form as typed, kept so that it survives a reload."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import QueryDict

from playground.accounts.models import User
from playground.connections.access import default_connection
from playground.connections.models import Connection
from playground.conversations.lanes import UNSENT
from playground.conversations.models import FirstDraft, first_drafts_of
from playground.core.prepared import first, prepared
from playground.gemini.facts import DEFAULT_MODEL
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import Settings
from playground.runs.models import Run
from playground.workbench.forms.settings import SECTION_FIELDS
from playground.workbench.forms.webhook_uris import with_inbox_ticked

SETTING_NAMES = ["connection", *(name for name in SECTION_FIELDS if name != "without_signatures")]
# A row of radio buttons always has one chosen.
RADIO_DEFAULTS: JsonObject = {"protocol": Settings.protocol, "schema_dialect": Settings.schema_dialect}


def _typed_settings(posted: QueryDict) -> JsonObject:
    return with_inbox_ticked({name: posted.get(name, "") for name in SETTING_NAMES})


def whole_draft(posted: QueryDict) -> JsonObject:
    settings = _typed_settings(posted)
    return settings | {"prompt": posted.get("prompt", ""), "attachments": posted.getlist("attachments")}


def draft_changes(posted: QueryDict) -> JsonObject:
    """The fields that the page says it has changed. Saving only those leaves another tab's work alone."""
    changed = posted.getlist("changed")
    if "webhook_uris" in changed:
        changed.append("webhook_inbox")
    return {name: value for name, value in whole_draft(posted).items() if name in changed}


@prepared
def _last_run(user: User) -> QuerySet[Run, Any]:
    # A run that was imported or copied has no connection, and says nothing of what the user last chose.
    own_runs = Run.objects.filter(user=user, turn__author=user, purpose="", origin="").exclude(connection=None)
    return own_runs.order_by("-pk").values("connection_id", "settings", "started_at")[:1]


def first_draft(user: User, connections: Sequence[Connection]) -> JsonObject:
    """What was typed into a new conversation, over the last connection and model."""
    saved = first(first_drafts_of(user)) or FirstDraft()
    draft: JsonObject = {"model": DEFAULT_MODEL, "stream": "on"} | saved.draft
    if last := first(_last_run(user)):
        used = {"connection": str(last["connection_id"]), "model": last["settings"]["model"]}
        is_stale = (
            saved.draft and saved.saved_at < last["started_at"] and not (draft.get("prompt") or draft.get("lane"))
        )
        draft |= used if is_stale else used | saved.draft
    if not any(str(connection.pk) == draft.get("connection") for connection in connections):
        fallback = default_connection(user)
        draft["connection"] = str(fallback.pk) if fallback else ""
    return draft


@transaction.atomic
def change_first_draft(user: User, changes: JsonObject, lane: str = "") -> bool:
    """A comparison's draft has its `lane`'s letter and the `other_lanes`' settings. False if that lane is gone."""
    saved, _is_new = FirstDraft.objects.select_for_update().get_or_create(owner=user)
    if lane and lane != saved.draft.get("lane"):
        lanes = first_lanes(saved.draft)
        if lane not in lanes:
            return False
        saved.draft = with_first_lanes(saved.draft, lanes, lane)
    saved.draft |= changes
    saved.save()
    return True


def first_lanes(draft: JsonObject) -> dict[str, JsonObject]:
    """Each lane's settings, by its letter."""
    own = {name: value for name, value in draft.items() if name not in (*UNSENT, "lane", "other_lanes")}
    return dict(sorted({**draft.get("other_lanes", {}), draft.get("lane", ""): own}.items()))


def with_first_lanes(draft: JsonObject, lanes: dict[str, JsonObject], chosen: str) -> JsonObject:
    others = {letter: settings for letter, settings in lanes.items() if letter != chosen}
    unsent = {name: draft[name] for name in UNSENT if name in draft}
    return lanes[chosen] | unsent | ({"lane": chosen, "other_lanes": others} if others else {})
