"""What administrators allow on this server. Read from the database each time, so that every process agrees."""

from playground.accounts.models import ServerPolicy

ROW = 1


def current_policy() -> ServerPolicy:
    return ServerPolicy.objects.filter(pk=ROW).first() or ServerPolicy(pk=ROW)


def public_links_allowed() -> bool:
    return current_policy().public_links_allowed


def members_may_invite_newcomers() -> bool:
    """Whether an invitation that a non-administrator made may create an account."""
    return current_policy().members_may_invite_newcomers
