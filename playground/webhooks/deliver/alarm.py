"""How any thread tells the dispatcher that the queue has changed."""

from django.db import transaction
from django.dispatch import Signal

queue_changed = Signal()


def wake_on_commit() -> None:
    transaction.on_commit(lambda: queue_changed.send(None), robust=True)
