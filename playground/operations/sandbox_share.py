"""The sandbox's state in the database, for when each of several processes has a sandbox of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import close_old_connections, transaction
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from playground.connections.models import SandboxItem
from playground.runs.leases import orphaned


@contextmanager
def _items(kind: str) -> Iterator[QuerySet[SandboxItem]]:
    """The sandbox calls from any thread, and none may keep a connection from the pool."""
    try:
        yield SandboxItem.objects.filter(kind=kind)
    finally:
        close_old_connections()


class DatabaseShare:
    def __init__(self, worker: str) -> None:
        self._worker = worker

    def read(self, kind: str, name: str) -> bytes | None:
        # The name comes from a request, and PostgreSQL takes no NUL.
        with _items(kind) as items:
            return _contents(items.filter(name=name)).get(name) if name.isprintable() else None

    def read_all(self, kind: str) -> dict[str, bytes]:
        with _items(kind) as items:
            return _contents(items.order_by("pk"))

    def count(self, kind: str) -> int:
        with _items(kind) as items:
            return items.count()

    def add(self, kind: str, name: str, content: bytes) -> None:
        with _items(kind) as items:
            item = SandboxItem(kind=kind, name=name, content=content, worker=self._worker)
            items.bulk_create([item], ignore_conflicts=True)

    def replace(self, kind: str, name: str, content: bytes) -> None:
        with _items(kind) as items:
            items.filter(name=name).update(content=content)

    def remove(self, kind: str, name: str) -> None:
        with _items(kind) as items:
            items.filter(name=name).delete()

    def trim(self, kind: str, count: int, size: int, seconds: float) -> None:
        with _items(kind) as items:
            items.filter(created_at__lt=timezone.now() - timedelta(seconds=seconds)).delete()
            for pk, length in items.order_by("-pk").values_list("pk", Length("content")):
                count, size = count - 1, size - length
                if count < 0 or size < 0:
                    items.filter(pk__lte=pk).delete()
                    break

    def is_ours(self, kind: str, name: str) -> bool:
        with _items(kind) as items:
            return items.filter(name=name, worker=self._worker).exists()

    def adopt(self, kind: str) -> dict[str, bytes]:
        with _items(kind) as items, transaction.atomic():
            found = _contents(items.filter(orphaned()).select_for_update(skip_locked=True))
            items.filter(name__in=found).update(worker=self._worker)
            return found


def _contents(items: QuerySet[SandboxItem]) -> dict[str, bytes]:
    return {name: bytes(content) for name, content in items.values_list("name", "content")}
