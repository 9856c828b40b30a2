"""Storing checked conversations all or not at all, with no long write.

Files and turns go in first, a few at a time, where nobody can reach them. One last transaction gives every thread its
conversation. If anything fails before the end, what was written is deleted.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import IO, Self, TypeVar
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.access import default_connection, usable_connections
from playground.conversations.lanes import unsaved_place
from playground.conversations.models import Conversation, Lane, Seat, Shelf, Shelving
from playground.conversations.signals import turns_added
from playground.files.models import Attachment
from playground.files.store import copy_attachments, delete_attachments, store_unchanged
from playground.runs.models import EventLog, Run, Thread, Turn, TurnFile
from playground.runs.written import ROWS_AT_ONCE, store_parents
from playground.transfer.archive.checking import CheckedConversation, CheckedLane, CheckedTurn

OpenFile = Callable[[str, str], AbstractContextManager[IO[bytes]]]
"""Takes a file's hash and its name."""
_THREADS_AT_ONCE = 20
_Item = TypeVar("_Item")


class Restoration:
    """Use it in a `with` block, outside any transaction: `add` each conversation, then `publish`."""

    def __init__(self, user: User) -> None:
        self.conversations: list[Conversation] = []
        self._lacks_connections = False
        self.user = user
        self._connections = {name: str(id) for id, name in usable_connections(user).values_list("pk", "name")}
        self._usual_connection = str(usual.pk) if (usual := default_connection(user)) else ""
        self._stored: dict[str, Attachment] = {}
        self._file_ids: list[UUID] = []
        self._thread_ids: list[int] = []
        self._seats: list[Seat] = []
        self._shelvings: list[Shelving] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        if error_type:
            self._undo()

    @property
    def notes(self) -> list[str]:
        notes = []
        if self._lacks_connections:
            notes.append(_("Some lanes used a connection that you do not have here. They now use your default one."))
        if any(each.shelf == Shelf.ARCHIVED for each in self._shelvings):
            notes.append(_("Conversations that were archived are archived here too."))
        return notes

    def add(self, checked: CheckedConversation, open_file: OpenFile) -> None:
        for file in checked.files:
            self._file_ids.append(file.pk)
            self._store(file, open_file)
        thread = Thread.objects.create()
        self._thread_ids.append(thread.pk)
        for turns in _batches(checked.turns):
            _save_turns(thread, turns)
        checked.conversation.thread_id = thread.pk
        self.conversations.append(checked.conversation)
        self._seats += [self._seat(checked, lane) for lane in checked.lanes]
        self._shelvings += [checked.shelving] if checked.shelving else []

    @transaction.atomic
    def publish(self) -> None:
        Conversation.objects.bulk_create(self.conversations, ROWS_AT_ONCE)
        Lane.objects.bulk_create([seat.lane for seat in self._seats], ROWS_AT_ONCE)
        Seat.objects.bulk_create(self._seats, ROWS_AT_ONCE)
        Shelving.objects.bulk_create(self._shelvings, ROWS_AT_ONCE)
        for thread_id in self._thread_ids:
            turns_added.send(Conversation, thread_id=thread_id)

    def _undo(self) -> None:
        for thread_ids in _batches(self._thread_ids, _THREADS_AT_ONCE):
            Thread.objects.filter(pk__in=thread_ids).delete()
        for file_ids in _batches(self._file_ids):
            delete_attachments(Attachment.objects.filter(pk__in=file_ids))

    def _store(self, file: Attachment, open_file: OpenFile) -> None:
        """Bytes come from the archive even if the server has them, as a hash grants nothing."""
        if not file.digest:
            file.save(force_insert=True)
        elif first := self._stored.get(file.digest):
            file.size, file.width, file.height = first.size, first.width, first.height
            copy_attachments(self.user, {file.pk: file})
        else:
            with open_file(file.digest, file.name) as content:
                self._stored[file.digest] = store_unchanged(file, content)

    def _seat(self, checked: CheckedConversation, lane: CheckedLane) -> Seat:
        if lane.connection_name and lane.connection_name not in self._connections:
            self._lacks_connections = True
        draft = lane.form | {"connection": self._connections.get(lane.connection_name, self._usual_connection)}
        if lane.is_current:
            draft |= {"prompt": checked.unsent_prompt, "attachments": [str(file.pk) for file in checked.unsent_files]}
        seat = unsaved_place(checked.conversation, lane.tip.turn.pk, draft, lane.letter).seat
        seat.is_chosen = lane.is_current and bool(lane.letter)
        return seat


@transaction.atomic
def _save_turns(thread: Thread, batch: Sequence[CheckedTurn]) -> None:
    for each in batch:
        each.turn.thread = thread
    Turn.objects.bulk_create(each.turn for each in batch)
    for each in batch:
        each.turn.parent_id = each.parent.turn.pk if each.parent else None
    store_parents([each.turn for each in batch])
    Run.objects.bulk_create(each.run for each in batch if each.run)
    EventLog.objects.bulk_create(EventLog(run_id=each.turn.pk, packed=each.packed_events) for each in batch if each.run)
    TurnFile.objects.bulk_create(TurnFile(turn=each.turn, attachment=file) for each in batch for file in each.files)


def _batches(items: Sequence[_Item], size: int = ROWS_AT_ONCE) -> Iterator[Sequence[_Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))
