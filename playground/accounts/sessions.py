from playground.accounts.models import User
from playground.core.live import send_after_commit, user_group


def close_sockets(user: User) -> None:
    """Each page then reconnects, which only those with a session that still holds can do."""
    send_after_commit(user_group(user.pk), {"type": "access.changed"})
