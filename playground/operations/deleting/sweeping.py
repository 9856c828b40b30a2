"""Removing what nothing refers to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from playground.conversations.models import FirstDraft, Lane, Seat
from playground.files.models import Attachment, Content
from playground.files.storage import names_in
from playground.files.store import delete_attachments, remove_if_unused
from playground.gateway.models import Capture
from playground.gemini.reply import Status
from playground.operations.deleting.relations import unreferenced
from playground.operations.models import StrayThread
from playground.runs.models import Run, Thread, Turn

SWEEP_EVERY_SECONDS = 6 * 3600
UPLOADS_KEPT_FOR = timedelta(days=7)
LONGEST_WRITE = timedelta(days=1)
ROWS_AT_ONCE = 200
_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_STORED_NAME = re.compile(r"(?P<digest>[0-9a-f]{64})(\.clean|\.thumbnail\.webp)?|\w+\.partial")


@dataclass
class Swept:
    threads: int = 0
    uploads: int = 0
    files: int = 0
    doubted_files: int = 0


def sweep_as_a_chore() -> bool:
    sweep()
    return False


def sweep(*, dry_run: bool = False, force: bool = False) -> Swept:
    swept = Swept(threads=_sweep_threads(dry_run))
    uploads = _forgotten_uploads()
    swept.uploads = len(uploads)
    released = list(Content.objects.filter(~_is_claimed()).values_list("pk", flat=True))
    unknown = _unknown_files()
    if not force:
        # They may be another database's, such as the one that this server used before.
        swept.doubted_files = sum(map(bool, unknown.values()))
        unknown = {path: digest for path, digest in unknown.items() if not digest}
    swept.files = len(released) + len(unknown)
    if not dry_run:
        delete_unheld(uploads)
        for digest in {*released, *filter(None, unknown.values())}:
            remove_if_unused(digest)
        for path in (path for path, digest in unknown.items() if not digest):
            default_storage.delete(path)
    return swept


def delete_unheld(ids: Iterable[UUID]) -> None:
    """Looks again under a lock, as a file may have been sent since it was listed."""
    ordered = sorted(ids)
    for start in range(0, len(ordered), ROWS_AT_ONCE):
        some = Attachment.objects.filter(pk__in=ordered[start : start + ROWS_AT_ONCE])
        with transaction.atomic():
            list(some.select_for_update().order_by("pk").values_list("pk"))
            delete_attachments(unreferenced(some))


def _forgotten_uploads() -> set[UUID]:
    old = Attachment.objects.filter(created_at__lt=timezone.now() - UPLOADS_KEPT_FOR)
    ids = set(unreferenced(old).values_list("pk", flat=True))
    if ids:
        # One statement, or a file that moves from one draft to another could be seen in neither.
        seats, *others = (each.objects.values_list(Cast("draft", TextField())) for each in (Seat, Lane, FirstDraft))
        for (draft,) in seats.union(*others, all=True).iterator(ROWS_AT_ONCE):
            ids.difference_update(map(UUID, _ID.findall(draft)))
    return ids


def _ownerless_threads() -> QuerySet[Thread]:
    captured = Capture.objects.filter(run__turn__thread=OuterRef("pk"))
    running = Run.objects.filter(turn__thread=OuterRef("pk"), status=Status.RUNNING)
    return unreferenced(Thread.objects.all(), apart_from=[Turn]).filter(~Exists(captured), ~Exists(running))


def _sweep_threads(dry_run: bool) -> int:
    """Their files become uploads that nothing holds."""
    ownerless = set(_ownerless_threads().values_list("pk", flat=True))
    seen = dict(StrayThread.objects.values_list("pk", "seen_at"))
    due = {id for id in ownerless & seen.keys() if seen[id] < timezone.now() - LONGEST_WRITE}
    if not dry_run:
        StrayThread.objects.bulk_create((StrayThread(id) for id in ownerless - seen.keys()), ignore_conflicts=True)
        for id in due | (seen.keys() - ownerless):
            with transaction.atomic():
                _ownerless_threads().filter(pk=id).delete()
                StrayThread.objects.filter(pk=id).delete()
    return len(due)


def _is_claimed() -> Exists:
    return Exists(Attachment.objects.filter(digest=OuterRef("pk")))


def _unknown_files() -> dict[str, str | None]:
    """The path and digest of each old file that the database does not know. A partial write has no digest."""
    unknown = {}
    for folder in filter(re.compile("[0-9a-f]{2}").fullmatch, default_storage.listdir("")[0]):
        names = list(filter(None, map(_STORED_NAME.fullmatch, names_in(folder))))
        digests = Content.objects.only("pk").in_bulk(filter(None, (name["digest"] for name in names)))
        for name in names:
            if name["digest"] not in digests and _is_old(path := f"{folder}/{name[0]}"):
                unknown[path] = name["digest"]
    return unknown


def _is_old(path: str) -> bool:
    try:
        return default_storage.get_modified_time(path) < timezone.now() - LONGEST_WRITE
    except FileNotFoundError:
        return False
