from django.dispatch import Signal

branch_grew = Signal()
"""Sent with `conversation`, the `prompt` turn and its new `run`, inside the transaction that stores them.

`followed_from`, unless it is None or absent, lists the only turns from which a live link may move on to the run.
"""

turns_added = Signal()
"""Sent with `thread_id` inside the transaction that gives a conversation turns that no run of its own made."""

conversation_trashed = Signal()
"""Sent with `conversation`, inside the transaction that moves it to the trash."""
