"""The form as typed, kept so that it survives a reload."""

from collections.abc import Sequence

from django.http import QueryDict

from playground.accounts.models import User
from playground.connections.access import default_connection
from playground.connections.models import Connection
from playground.conversations.models import FirstDraft
from playground.gemini.facts import DEFAULT_MODEL
from playground.gemini.json_types import JsonObject
from playground.runs.models import Run
from playground.workbench.forms.settings import SettingsForm

_SETTINGS = [name for name in SettingsForm.base_fields if name != "without_signatures"]


def settings_draft(posted: QueryDict) -> JsonObject:
    return {name: value for name in _SETTINGS if (value := posted.get(name))}


def whole_draft(posted: QueryDict) -> JsonObject:
    return settings_draft(posted) | {"prompt": posted.get("prompt", ""), "attachments": posted.getlist("attachments")}


def first_draft(user: User, connections: Sequence[Connection]) -> JsonObject:
    """What was typed into a new conversation, or else the last connection and model."""
    draft: JsonObject | None = FirstDraft.objects.filter(owner=user).values_list("draft", flat=True).first()
    if draft is None:
        last = Run.objects.filter(user=user).order_by("pk").values_list("connection_id", "model").last()
        connection_id, model = last or (None, DEFAULT_MODEL)
        draft = {"connection": str(connection_id), "model": model, "stream": "on", "schema_dialect": "json"}
    if not any(str(connection.pk) == draft.get("connection") for connection in connections):
        fallback = default_connection(user)
        draft["connection"] = str(fallback.pk) if fallback else ""
    return draft


def save_first_draft(user: User, draft: JsonObject) -> None:
    FirstDraft.objects.update_or_create(owner=user, defaults={"draft": draft})
