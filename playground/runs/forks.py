"""A thread copied for another user, with every branch. It is read first, so that the write is short."""

import json
from collections.abc import Collection, Iterable
from uuid import UUID, uuid4

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.files.store import copy_attachments
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Status
from playground.runs.copies import copied_body, copied_events, copied_reply, copied_settings, with_file_ids
from playground.runs.events import Event, Progress, pack, unpack
from playground.runs.journal import saved_events
from playground.runs.models import Bill, EventLog, Run, Thread, Turn, TurnFile
from playground.runs.written import store_parents

# A field that is not named here starts afresh, as all that ties a run to an upstream or a process must.
_TURN_FIELDS = ["author_id", "byline", "role", "protocol", "is_mocked", "created_at"]
_RUN_FIELDS = [
    *(field.name for field in Bill._meta.fields),
    *("origin", "is_simulated", "model", "output", "drops_signatures", "is_background", "asks_for_plan"),
    *("failure", "verdicts", "started_at", "first_token_ms", "first_answer_ms", "total_ms"),
]
_ROWS_AT_ONCE = 200


class ThreadCopy:
    """The turns keep their authors. The runs and files become the user's, so that they outlive the original's."""

    def __init__(self, thread_id: int, user: User, branch: Collection[int] | None = None) -> None:
        """With `branch`, only those turns are copied."""
        self._user = user
        self._turns: dict[int, Turn] = {}
        self._parents: dict[int, int] = {}
        self._runs: list[Run] = []
        self._logs: list[EventLog] = []
        # Turns come before their files, so that a reply which is still running has every file that it names.
        turns = Turn.objects.filter(thread=thread_id) if branch is None else Turn.objects.filter(pk__in=branch)
        originals = list(turns.select_related("run__log").order_by("pk"))
        running = replies_so_far(originals)
        self._files = list(TurnFile.objects.filter(turn__in=turns).select_related("attachment"))
        self._file_ids = {str(link.attachment_id): str(uuid4()) for link in self._files}
        connection_ids = set(usable_connections(user).values_list("pk", flat=True))
        for turn in originals:
            self._add(turn, running.get(turn.pk), connection_ids)

    def copy_of(self, turn_id: int) -> Turn:
        return self._turns[turn_id]

    def save(self) -> Thread:
        """Call it in a transaction."""
        thread = Thread.objects.create()
        for turn in self._turns.values():
            turn.thread = thread
        Turn.objects.bulk_create(self._turns.values(), _ROWS_AT_ONCE)
        for turn_id, parent_id in self._parents.items():
            self._turns[turn_id].parent = self._turns[parent_id]
        store_parents([self._turns[turn_id] for turn_id in self._parents])
        Run.objects.bulk_create(self._runs, _ROWS_AT_ONCE)
        EventLog.objects.bulk_create(
            (EventLog(run_id=log.run.pk, packed=log.packed) for log in self._logs), _ROWS_AT_ONCE
        )
        self._save_files()
        return thread

    def _save_files(self) -> None:
        links = [
            (self._turns[link.turn_id], UUID(self._file_ids[str(link.attachment_id)]), link.attachment)
            for link in self._files
            if link.turn_id in self._turns
        ]
        copies = copy_attachments(self._user, {new_id: original for _turn, new_id, original in links})
        TurnFile.objects.bulk_create(
            TurnFile(turn=turn, attachment_id=new_id) for turn, new_id, _original in links if new_id in copies
        )

    def _add(self, original: Turn, so_far: Progress | None, connection_ids: Collection[UUID]) -> None:
        turn = self._turns[original.pk] = Turn(**{name: getattr(original, name) for name in _TURN_FIELDS})
        if original.parent_id:
            self._parents[original.pk] = original.parent_id
        content = original.content
        if hasattr(original, "run"):
            content, events = copied_output(original, so_far, self._user)
            self._add_log(self._add_run(original.run, turn, connection_ids), events)
        turn.content = json.loads(with_file_ids(json.dumps(content), self._file_ids)) if self._files else content

    def _add_run(self, original: Run, turn: Turn, connection_ids: Collection[UUID]) -> Run:
        is_usable = original.connection_id in connection_ids
        run = Run(
            turn=turn,
            user=self._user,
            connection_id=original.connection_id if is_usable else None,
            connection_name=copied_connection_name(original, self._user, connection_ids),
            settings=copied_settings(original.settings),
            request={
                "url": original.request["url"] if is_usable else "",
                "body": copied_body(original.request["body"]),
            },
            status=Status.INTERRUPTED.value if original.is_running else original.status,
            **{name: getattr(original, name) for name in _RUN_FIELDS},
        )
        self._runs.append(run)
        return run

    def _add_log(self, run: Run, events: list[Event]) -> None:
        pointed = [
            event._replace(text=with_file_ids(event.text, self._file_ids)) if "attachment" in event.text else event
            for event in events
        ]
        self._logs.append(EventLog(run=run, packed=pack(pointed)))


def replies_so_far(turns: Iterable[Turn]) -> dict[int, Progress]:
    """What has been saved of those that are still running."""
    return {turn.pk: _so_far(turn) for turn in turns if hasattr(turn, "run") and turn.run.is_running}


def copied_output(reply: Turn, so_far: Progress | None, user: User) -> tuple[JsonObject, list[Event]]:
    """A reply's content and events, as this user may take them away."""
    is_asker = reply.run.user_id == user.pk
    content = so_far.fold.content() if so_far else reply.content
    events = so_far.events if so_far else unpack(bytes(reply.run.log.packed))
    return copied_reply(reply.protocol, content, is_asker), copied_events(reply.protocol, events, is_asker)


def copied_connection_name(run: Run, user: User, usable_ids: Collection[UUID]) -> str:
    return run.connection_name if run.connection_id in usable_ids or run.user_id == user.pk else ""


def _so_far(turn: Turn) -> Progress:
    progress = Progress(turn.protocol, saved_events(turn.pk))
    progress.fold.conclude()
    return progress
