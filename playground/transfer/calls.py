"""Tying the results of functions to the calls that they answer."""

import json
from collections import defaultdict, deque

from django.utils.translation import gettext as _

from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Call, Status
from playground.transfer.document import Document, DocumentTurn


def settle_turns(document: Document) -> None:
    """Give each reply the status that its content implies, and each turn of results its `answers`."""
    calls: list[Call] = []
    for turn in document.turns:
        if turn.role == "user":
            if "answers" not in turn.content:
                _answer(document, turn, calls)
            calls = []
            continue
        leading = read_reply(turn.protocol, turn.content).leading
        calls = leading.calls if leading else []
        if leading and turn.status == Status.COMPLETE:
            ended = leading.status or Status.COMPLETE
            turn.status = Status.NEEDS_ACTION if calls and ended == Status.COMPLETE else ended


def _answer(document: Document, turn: DocumentTurn, calls: list[Call]) -> None:
    waiting: defaultdict[tuple[str, str], deque[int]] = defaultdict(deque)
    for position, call in enumerate(calls):
        waiting["id", call.id].append(position)
        waiting["name", call.name].append(position)
    results: dict[int, JsonObject] = {}
    others = []
    for part in as_objects(turn.content["parts"]):
        if "functionResponse" not in part:
            others.append(part)
            continue
        result = as_object(part["functionResponse"])
        id, name = as_text(result.get("id")), as_text(result.get("name"))
        queue = waiting["id", id] if id and ("id", id) in waiting else waiting["name", name]
        while queue and queue[0] in results:
            queue.popleft()
        if queue:
            position = queue.popleft()
            whole = result | {"name": name or calls[position].name, "response": as_object(result.get("response"))}
            results[position] = part | {"functionResponse": whole}
        else:
            document.note(_("A function's result answers no call before it, so it is kept as text."))
            others.append({"text": f"{name} {json.dumps(result.get('response'), ensure_ascii=False)}\n".lstrip()})
    turn.content = (
        turn.content | {"parts": [*results.values(), *others]} | ({"answers": list(results)} if results else {})
    )
