from django.dispatch import Signal

membership_changed = Signal()
"""Sent with `team`, `user` and their new `role`, which is None once they are out, inside the change's transaction.

A team that is deleted sends it for each member first.
"""
