from django.dispatch import Signal

run_finished = Signal()
"""Sent with `run` and `reply`, on the writer's thread, inside the transaction that stores a run's ending."""
