from django.dispatch import Signal

branch_grew = Signal()
"""Sent with `conversation`, the `prompt` turn and its new `run`, inside the transaction that stores them."""

turns_added = Signal()
"""Sent with `thread_id` inside the transaction that gives a conversation turns that no run of its own made."""
