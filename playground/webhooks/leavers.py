from typing import Any

from playground.accounts.models import User
from playground.teams.models import WORKING_ROLES, Team
from playground.webhooks.models import Webhook


def detach_webhooks_of_leaver(team: Team, user: User, role: str | None, **signal: Any) -> None:
    """Their records no longer reach the team's key. The owner finds what is still registered among the unclaimed."""
    if role not in WORKING_ROLES:
        Webhook.objects.filter(owner=user, connection__team=team).update(connection=None)
