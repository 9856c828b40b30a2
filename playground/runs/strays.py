"""Runs that are stored under this process's name, but that it is not carrying out.

If the database goes away between committing a run and saying so, the run exists and its request has failed.
"""

from collections.abc import Collection
from time import monotonic

from django.conf import settings

from playground.gemini.reply import Status
from playground.runs.models import Run


class Strays:
    def __init__(self, worker: str) -> None:
        self._worker = worker
        self._first_seen: dict[int, float] = {}

    def disown(self, busy: Collection[int]) -> None:
        """Make orphans of them. Any run is stored a moment before it begins, so each gets as long as a lease."""
        now, idle = monotonic(), Run.objects.filter(status=Status.RUNNING, worker=self._worker).exclude(pk__in=busy)
        self._first_seen = {pk: self._first_seen.get(pk, now) for pk in idle.values_list("pk", flat=True)}
        if strays := [pk for pk, since in self._first_seen.items() if now - since > settings.LEASE_SECONDS]:
            idle.filter(pk__in=strays).update(worker="nobody")
