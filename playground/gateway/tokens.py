"""Making and revoking tokens."""

import hashlib
import secrets
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.core import limits
from playground.gateway.access import live_tokens
from playground.gateway.models import Capture, Token
from playground.gemini.reply import Status
from playground.runs.models import Run
from playground.runs.service import stop_runs
from playground.teams.models import WORKING_ROLES, Team

PREFIX = "pg_"


def digest_of(secret: str) -> str:
    """The secret is random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


@transaction.atomic
def issue(token: Token) -> str:
    """Save a token that has its owner, connection and name, and return its secret. Raises ValidationError."""
    assert token.connection
    owner = User.objects.select_for_update().get(pk=token.owner_id)
    if live_tokens(owner).count() >= limits.API_TOKENS_PER_USER:
        message = _("You have %(limit)d tokens, which is the limit. Revoke one first.")
        raise ValidationError(message, params={"limit": limits.API_TOKENS_PER_USER})
    secret = PREFIX + secrets.token_hex(24)
    token.digest, token.ending = digest_of(secret), secret[-4:]
    token.save()
    record(owner, Action.TOKEN_CREATED, token.connection.team_id, token=token, connection=token.connection)
    return secret


@transaction.atomic
def revoke(token: Token) -> None:
    if _end(Token.objects.filter(pk=token.pk)):
        record(token.owner, Action.TOKEN_REVOKED, token.connection.team_id if token.connection else None, token=token)


def revoke_of_deactivated(user: User | None, **signal: Any) -> None:
    if user:
        _end(Token.objects.filter(owner=user))


def revoke_of_leaver(team: Team, user: User, role: str | None, **signal: Any) -> None:
    if role not in WORKING_ROLES:
        _end(Token.objects.filter(owner=user, connection__team=team))


def _end(tokens: QuerySet[Token]) -> int:
    """Calls in flight end too."""
    count = tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
    running = Capture.objects.filter(token__in=tokens, run__status=Status.RUNNING).values_list("pk", flat=True)
    transaction.on_commit(partial(stop_runs, Run.objects.filter(pk__in=list(running))))
    return count
