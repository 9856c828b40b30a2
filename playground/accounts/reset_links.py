"""Links with which someone sets a new password, once. An administrator passes them on; no mail is sent."""

import hashlib
import secrets
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from playground.accounts.administration import lock_administrators
from playground.accounts.models import ResetLink, User
from playground.accounts.sessions import close_sockets
from playground.audit.actions import Action
from playground.audit.log import record
from playground.core import limits


@transaction.atomic
def issue(actor: User, user: User) -> str:
    """The path of a link that replaces any earlier one."""
    lock_administrators(actor)
    if user == actor:
        raise ValidationError(_("Change your own password on the Account page."))
    if not User.objects.filter(pk=user.pk, is_active=True).exists():
        raise ValidationError(_("This account is deactivated. Reactivate it first."))
    token = secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(hours=limits.RESET_LINK_HOURS)
    ResetLink.objects.update_or_create(
        user=user, defaults={"issuer": actor, "token_hash": _hash(token), "expires_at": expires_at}
    )
    record(actor, Action.RESET_LINK_ISSUED, user=user.username)
    # A browser puts a fragment in no request and no referrer, so not even a proxy can log it.
    return f"{reverse('accounts:reset')}#{token}"


@transaction.atomic
def revoke(actor: User, user: User) -> None:
    lock_administrators(actor)
    if ResetLink.objects.filter(user=user).delete()[0]:
        record(actor, Action.RESET_LINK_REVOKED, user=user.username)


def find(token: str) -> ResetLink | None:
    usable = ResetLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    return usable.select_related("user", "issuer").filter(token_hash=_hash(token)).first()


@transaction.atomic
def spend(link: ResetLink) -> bool:
    """Saves the password that has been set on `link.user`, unless another request used the link first."""
    if not ResetLink.objects.filter(token_hash=link.token_hash).delete()[0]:
        return False
    # Sessions are tied to the password, so this ends them all.
    link.user.save(update_fields=["password"])
    record(link.user, Action.RESET_LINK_USED, issuer=link.issuer.username)
    close_sockets(link.user)
    return True


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
