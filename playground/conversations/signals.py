from django.dispatch import Signal

branch_grew = Signal()
"""Sent with `conversation`, the `prompt` turn and its new `run`, inside the transaction that stores them."""
