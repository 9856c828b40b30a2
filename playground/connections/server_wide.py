"""The connections that every user has: those of the environment, and the sandbox."""

import logging
import os
from uuid import NAMESPACE_URL, UUID, uuid5

from django.core.exceptions import ValidationError
from django.db import transaction

from playground.connections.models import Connection, Source
from playground.connections.pasted import clean_base_url, clean_key
from playground.connections.presets import PRESETS, Preset
from playground.core.locks import lock_until_commit

logger = logging.getLogger(__name__)


def _stable_id(name: str) -> UUID:
    return uuid5(NAMESPACE_URL, f"gemini-playground:connection:{name}")


SANDBOX_ID = _stable_id("sandbox")


@transaction.atomic
def sync_server_connections(sandbox_url: str, sandbox_key: str) -> None:
    """Bring the server-wide connections in line with this start of the server."""
    lock_until_commit("server-wide connections")
    for preset in PRESETS.values():
        _sync_environment_connection(preset)
    sandbox = _sandbox()
    sandbox.base_url = clean_base_url(sandbox_url)
    sandbox.set_key(sandbox_key)
    sandbox.list_due_at = None
    sandbox.save()


@transaction.atomic
def add_missing_server_connections() -> None:
    """For a command that may come before the first start. It changes none that a running server may be using."""
    for preset in PRESETS.values():
        if not Connection.objects.filter(pk=_stable_id(preset.key_variable), is_available=True).exists():
            _sync_environment_connection(preset)
    _sandbox()


def _sandbox() -> Connection:
    defaults = {"source": Source.SANDBOX, "name": "Sandbox (simulated)"}
    return Connection.objects.get_or_create(pk=SANDBOX_ID, defaults=defaults)[0]


def _sync_environment_connection(preset: Preset) -> None:
    connection_id = _stable_id(preset.key_variable)
    base_url = _configured_url(preset)
    if base_url is None:
        Connection.objects.filter(pk=connection_id).update(is_available=False)
        return
    connection, _ = Connection.objects.get_or_create(
        pk=connection_id,
        defaults={
            "source": Source.ENVIRONMENT,
            "key_variable": preset.key_variable,
            "name": f"{preset.name} (server key)",
        },
    )
    if connection.base_url != base_url:
        connection.forget_model_list()
    # The key may have changed, and with it the models on offer.
    connection.base_url, connection.is_available, connection.list_due_at = base_url, True, None
    connection.save()


def _configured_url(preset: Preset) -> str | None:
    """The base URL that the environment gives a preset, or None when it does not set the preset up."""
    variable = preset.key_variable
    try:
        if not clean_key(os.environ.get(variable, "")):
            return None
        variable = preset.url_variable
        return clean_base_url(os.environ.get(variable, "").strip() or preset.base_url)
    except ValidationError as error:
        logger.error("%s is not valid, so its connection is off. %s", variable, error.messages[0])
        return None
