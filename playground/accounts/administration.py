"""What an administrator does to accounts and to the policy. A refusal is a ValidationError."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from playground.accounts import policy
from playground.accounts.models import ResetLink, ServerPolicy, User
from playground.accounts.sessions import close_sockets
from playground.accounts.signals import access_withdrawn
from playground.audit.actions import Action
from playground.audit.log import record

# For each rule: what turning it on is recorded as, and turning it off.
_POLICY_ACTIONS = {
    "public_links_allowed": (Action.PUBLIC_LINKS_ALLOWED, Action.PUBLIC_LINKS_FORBIDDEN),
    "members_may_invite_newcomers": (Action.NEWCOMERS_ALLOWED, Action.NEWCOMERS_FORBIDDEN),
}


def lock_administrators(actor: User) -> list[int]:
    """The active ones. Of two who remove each other at once, the second waits here and is then refused."""
    administrators = User.objects.select_for_update().filter(is_superuser=True, is_active=True).order_by("pk")
    ids = list(administrators.values_list("pk", flat=True))
    if actor.pk not in ids:
        raise PermissionDenied
    return ids


@transaction.atomic
def deactivate(actor: User, user: User) -> None:
    lock_administrators(actor)
    if user == actor:
        raise ValidationError(_("You cannot deactivate your own account. Ask another administrator."))
    if User.objects.filter(pk=user.pk, is_active=True).update(is_active=False, deactivations=F("deactivations") + 1):
        user.refresh_from_db()
        ResetLink.objects.filter(Q(user=user) | Q(issuer=user)).delete()
        record(actor, Action.ACCOUNT_DEACTIVATED, user=user.username)
        close_sockets(user)
        access_withdrawn.send(User, user=user)


@transaction.atomic
def reactivate(actor: User, user: User) -> None:
    lock_administrators(actor)
    if User.objects.filter(pk=user.pk, is_active=False, is_deleted=False).update(is_active=True):
        record(actor, Action.ACCOUNT_REACTIVATED, user=user.username)


@transaction.atomic
def promote(actor: User, user: User) -> None:
    lock_administrators(actor)
    if User.objects.filter(pk=user.pk, is_superuser=False).update(is_superuser=True):
        record(actor, Action.ADMINISTRATOR_MADE, user=user.username)


@transaction.atomic
def demote(actor: User, user: User) -> None:
    if lock_administrators(actor) == [user.pk]:
        raise ValidationError(_("You are the only active administrator. Make another one first."))
    if User.objects.filter(pk=user.pk, is_superuser=True).update(is_superuser=False):
        ResetLink.objects.filter(issuer=user).delete()
        record(actor, Action.ADMINISTRATOR_UNMADE, user=user.username)


@transaction.atomic
def set_policy(actor: User, rule: str, is_on: bool) -> None:
    lock_administrators(actor)
    ServerPolicy.objects.get_or_create(pk=policy.ROW)
    if ServerPolicy.objects.exclude(**{rule: is_on}).update(**{rule: is_on}):
        turned_on, turned_off = _POLICY_ACTIONS[rule]
        action = turned_on if is_on else turned_off
        record(actor, action)
        if action is Action.PUBLIC_LINKS_FORBIDDEN:
            access_withdrawn.send(ServerPolicy, user=None)
