"""Moving every secret to the newest encryption key."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cryptography.fernet import Fernet, InvalidToken
from django.apps import apps
from django.conf import settings
from django.db.models import Model

from playground.core import secrets

# The name of each field that holds what `secrets.encrypt` returned begins with this. A test sees to it.
FIELD_PREFIX = "encrypted"


@dataclass
class Tally:
    moved: int = 0
    unreadable: int = 0


def encrypted_fields(models: Iterable[type[Model]] | None = None) -> Iterator[tuple[type[Model], str]]:
    for model in models or apps.get_models():
        yield from ((model, field.name) for field in model._meta.fields if field.name.startswith(FIELD_PREFIX))


def move_to_newest_key() -> Tally:
    """Returns once a whole pass has found nothing that an older key opens."""
    tally = Tally()
    while True:
        is_done, tally.unreadable = True, 0
        for model, name, id, token in _not_under_newest_key():
            try:
                fresh = secrets.encrypt(secrets.decrypt(token))
            except secrets.UnreadableSecretError:
                tally.unreadable += 1
                continue
            # Compare-and-set, so that a secret that someone replaces meanwhile stays replaced.
            tally.moved += model._base_manager.filter(pk=id, **{name: token}).update(**{name: fresh})
            is_done = False
        if is_done:
            return tally


def _not_under_newest_key() -> Iterator[tuple[type[Model], str, object, str]]:
    newest = Fernet(next(iter(settings.ENCRYPTION_KEYS)))
    for model, name in encrypted_fields():
        for id, token in list(model._base_manager.exclude(**{name: ""}).values_list("pk", name)):
            try:
                newest.decrypt(token.encode())
            except InvalidToken:
                yield model, name, id, token
