from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from playground.audit.actions import Action
from playground.audit.models import Entry


def record(actor: AbstractBaseUser, action: Action, team_id: UUID | None = None, **details: object) -> None:
    """Call it in the transaction of the change. `details` fill the action's words, and never hold a secret."""
    words = {name: str(value) for name, value in details.items()}
    Entry.objects.create(
        actor_id=actor.pk, actor_name=actor.get_username(), action=action.value, team_id=team_id, details=words
    )
