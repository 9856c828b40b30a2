"""A stored conversation as the JSON of an archive, with only what its exporter may take away."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from uuid import UUID

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.conversations.lanes import Place
from playground.files.forms import attachments_in_order
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject, without_unset
from playground.gemini.reply import Status
from playground.runs.copies import copied_body, copied_settings, with_file_ids
from playground.runs.events import Progress
from playground.runs.forks import copied_connection_name, copied_output
from playground.runs.models import Run, Turn
from playground.transfer.archive.format import FROM_A_MODEL, HEADER, MARKS, MILLISECONDS, TOKENS, portable_form
from playground.transfer.archive.loading import Loaded


class Describer:
    """Turns and files are numbered afresh, so the JSON holds no id of this server and is the same after an import."""

    def __init__(self, user: User) -> None:
        self._user = user
        self._connections = dict(usable_connections(user).values_list("pk", "name"))

    def describe(self, loaded: Loaded) -> JsonObject:
        conversation, places, turns, held = loaded.conversation, loaded.places, loaded.turns, loaded.files
        current = min(places, key=lambda place: (not place.seat.is_chosen, not place.seat.pk, place.seat.pk))
        unsent_files = attachments_in_order(self._user, current.draft.get("attachments", []))
        numbers = {turn.pk: number for number, turn in enumerate(turns, 1)}
        files = {str(file.pk): file for each in (*held.values(), unsent_files) for file in each}
        ids = {id: str(UUID(int=number)) for number, id in enumerate(files, 1)}

        described = [
            {"id": numbers[turn.pk], "parent": numbers.get(turn.parent_id or 0), "author": loaded.authors[turn.pk]}
            | self._turn(turn, loaded.running.get(turn.pk), ids)
            | {"files": [ids[str(file.pk)] for file in held[turn.pk]]}
            for turn in turns
        ]
        unsent = {"prompt": current.draft.get("prompt", ""), "files": [ids[str(file.pk)] for file in unsent_files]}
        shelving = loaded.shelving
        return HEADER | {
            "title": conversation.title,
            "created_at": _time(conversation.created_at),
            "active_at": _time(conversation.active_at),
            "shelf": shelving and {"name": shelving.shelf, "since": _time(shelving.shelved_at)},
            "lanes": [self._lane(place, numbers) | {"current": place is current} for place in places],
            "unsent": unsent,
            "files": [{"id": ids[id]} | _file(file) for id, file in files.items()],
            "turns": described,
        }

    def _lane(self, place: Place, numbers: Mapping[int, int]) -> JsonObject:
        draft = place.settings_draft
        connection = next((name for id, name in self._connections.items() if str(id) == draft.get("connection")), "")
        return {
            "letter": place.lane.letter,
            "tip": numbers[place.tip_id],
            "connection": connection,
            "form": portable_form(draft),
        }

    def _turn(self, turn: Turn, so_far: Progress | None, file_ids: Mapping[str, str]) -> JsonObject:
        described: JsonObject = {"role": turn.role, "created_at": _time(turn.created_at)}
        if turn.role == "user":
            return described | {"mocked": turn.is_mocked, "content": _pointed(turn.content, file_ids)}
        content, events = copied_output(turn, so_far, self._user)
        log = [[at_ms, kind, with_file_ids(text, file_ids) if file_ids else text] for at_ms, kind, text in events]
        run = self._run(turn.run) | {"events": log}
        return described | {"protocol": turn.protocol, "content": _pointed(content, file_ids), "run": run}

    def _run(self, run: Run) -> JsonObject:
        return {
            "origin": run.origin or FROM_A_MODEL,
            "status": Status.INTERRUPTED.value if run.is_running else run.status,
            "model": run.model,
            "connection": copied_connection_name(run, self._user, self._connections),
            "settings": copied_settings(run.settings),
            "request": copied_body(run.request["body"]),
            "output": run.output,
            "marks": [mark for mark, field in MARKS.items() if getattr(run, field)],
            "started_at": _time(run.started_at),
            "milliseconds": {name: getattr(run, field) for name, field in MILLISECONDS.items()},
            "tokens": {name: getattr(run, field) for name, field in TOKENS.items()},
            "dollars": None if run.cost is None else format(run.cost.normalize(), "f"),
            "failure": run.failure,
            "verdicts": run.verdicts,
        }


def _file(file: Attachment) -> JsonObject:
    place = {"sha256": file.digest, "size": file.size} if file.digest else {"uri": file.uri}
    more = without_unset({"options": file.options or None, "guessed_encoding": file.guessed_encoding})
    return {"name": file.name, "type": file.mime_type} | place | more


def _pointed(content: JsonObject, file_ids: Mapping[str, str]) -> JsonObject:
    return json.loads(with_file_ids(json.dumps(content), file_ids)) if file_ids else content


def _time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()
