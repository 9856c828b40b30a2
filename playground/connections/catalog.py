"""A connection's models: the built-in facts, under the upstream's list, under its owner's edits."""

from datetime import timedelta
from typing import Any

from asgiref.sync import sync_to_async
from django.db import transaction
from django.utils import timezone

from playground.connections.models import Connection
from playground.core import outbound
from playground.gemini.errors import Failure, UpstreamError
from playground.gemini.facts import ModelFacts, built_in_facts, built_in_models, normalise_model_id
from playground.gemini.json_types import JsonObject
from playground.gemini.model_list import list_models

LIST_LIFETIME = timedelta(days=1)
PAUSE_AFTER_FAILURE = timedelta(minutes=10)


def model_choices(connection: Connection) -> list[ModelFacts]:
    """The models on offer, with the built-in ones first and in their order, which is newest first."""
    offered = {**(connection.listed_models or built_in_models()), **connection.edited_models}
    ids = [model_id for model_id in built_in_models() if model_id in offered]
    ids += [model_id for model_id in offered if model_id not in built_in_models()]
    return [model_facts(connection, model_id) for model_id in ids]


def is_offered(connection: Connection, model_id: str) -> bool:
    """Whether the model is among the choices without its owner having added it."""
    return model_id in (connection.listed_models or built_in_models())


def model_facts(connection: Connection, model_id: str) -> ModelFacts:
    facts = unedited_facts(connection, model_id)
    return facts.overlaid(connection.edited_models.get(facts.id))


def unedited_facts(connection: Connection, model_id: str) -> ModelFacts:
    model_id = normalise_model_id(model_id)
    return built_in_facts(model_id).overlaid(connection.listed_models.get(model_id))


@transaction.atomic
def store_edits(connection: Connection, model_id: str, edits: JsonObject | None) -> None:
    """Replace what the owner says of one model. None forgets it."""
    connection.refresh_from_db(fields=["edited_models"], from_queryset=Connection.objects.select_for_update())
    if edits is None:
        connection.edited_models.pop(model_id, None)
    else:
        connection.edited_models[model_id] = edits
    connection.save(update_fields=["edited_models"])


def needs_refresh(connection: Connection) -> bool:
    return connection.list_due_at is None or connection.list_due_at <= timezone.now()


async def refresh_models(connection: Connection) -> Failure | None:
    """Fetch and store the upstream's list. A failure is remembered and returned, and the last good list stays."""
    # Postponed first, so that pages opened in the meantime do not fetch it too.
    await _store(connection, list_due_at=timezone.now() + PAUSE_AFTER_FAILURE)
    client = outbound.client(await sync_to_async(connection.is_trusted)())
    try:
        listed = await list_models(client, connection.endpoint())
    except UpstreamError as error:
        await _store(connection, list_failure=error.failure.kind.value)
        return error.failure
    now = timezone.now()
    await _store(connection, listed_models=listed, listed_at=now, list_due_at=now + LIST_LIFETIME, list_failure="")
    return None


async def _store(connection: Connection, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(connection, name, value)
    # The connection may have been pointed elsewhere while its list was on the way.
    unchanged = Connection.objects.filter(pk=connection.pk, base_url=connection.base_url, version=connection.version)
    await unchanged.aupdate(**fields)
