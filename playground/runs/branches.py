"""Finding one's way in a thread's tree, and the history that a branch gives a model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from playground.core.prepared import prepared
from playground.files.models import Attachment
from playground.gemini.errors import Kind
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Reply, Status
from playground.gemini.seam import Message
from playground.runs.models import BY_HAND, Origin, Run, Turn, TurnFile
from playground.runs.variables import sent_values, templates_in

_HISTORY_FIELDS = (
    *("pk", "role", "protocol", "content", "run__status", "run__failure", "run__drops_signatures"),
    *("run__stored_under", "run__upstream_ids", "run__origin"),
)
# After any other ending, what the upstream stored may differ from what was shown.
_WHOLE_AT_THE_UPSTREAM = (Status.COMPLETE, Status.NEEDS_ACTION, Status.TRUNCATED)
_parents_in = prepared(lambda thread: Turn.objects.filter(thread=thread).order_by("pk").values_list("pk", "parent_id"))


class Tree:
    """The shape of a thread, read in one query without any content."""

    def __init__(self, thread_id: int) -> None:
        self._parents = dict(_parents_in(thread_id))
        self._children: defaultdict[int | None, list[int]] = defaultdict(list)
        for turn_id, parent_id in self._parents.items():
            self._children[parent_id].append(turn_id)

    def __contains__(self, turn_id: object) -> bool:
        return turn_id in self._parents

    def children(self, turn_id: int | None) -> list[int]:
        return self._children.get(turn_id, [])

    def branch(self, tip_id: int | None) -> list[int]:
        """The turns from the first to the tip."""
        turn_ids = []
        while tip_id is not None:
            turn_ids.append(tip_id)
            tip_id = self._parents[tip_id]
        return turn_ids[::-1]

    def siblings(self, turn_id: int) -> list[int]:
        return self._children[self._parents[turn_id]]

    def only_way_on(self, turn_id: int) -> list[int]:
        """The turns after this one, as far as the next fork."""
        turn_ids = []
        while len(children := self.children(turn_id)) == 1:
            turn_ids.append(turn_id := children[0])
        return turn_ids

    def newest_tip(self, turn_id: int) -> int:
        while children := self._children.get(turn_id):
            turn_id = children[-1]
        return turn_id


def files_of(turn_ids: Sequence[int]) -> defaultdict[int, dict[str, Attachment]]:
    """Each turn's attachments, in order and by id."""
    files: defaultdict[int, dict[str, Attachment]] = defaultdict(dict)
    for link in TurnFile.objects.filter(turn_id__in=turn_ids).select_related("attachment"):
        files[link.turn_id][str(link.attachment_id)] = link.attachment
    return files


def last_connection_id(branch: Sequence[int]) -> UUID | None:
    """That of the last reply on the branch that a request made."""
    return Run.objects.filter(pk__in=branch, origin="").order_by("pk").values_list("connection_id", flat=True).last()


def refuses_prompt(failure: JsonObject | None, reply: Reply) -> bool:
    """Whether the prompt itself may be what was refused. Left in the history, it would fail every later turn."""
    if reply.size:
        return False
    return bool(reply.block_reason or (failure and failure["kind"] in (Kind.REQUEST, Kind.TOO_LARGE, Kind.PERMISSION)))


def history_up_to(
    tip: Turn | None, prompt: Message | None, fingerprint: str, *, drop_signatures: bool = False
) -> tuple[list[Message], list[Attachment]]:
    """The messages of a branch and then the prompt, with the branch's files.

    Failed replies, refused prompts, and calls that got no result are left out.
    """
    if tip is None:
        return [prompt] if prompt else [], []
    branch = Tree(tip.thread_id).branch(tip.pk)
    rows = Turn.objects.filter(pk__in=branch).order_by("-pk").values_list(*_HISTORY_FIELDS, named=True)
    newest_first, kept_ids, skips_prompt = [prompt] if prompt else [], [], False
    values = sent_values({row.pk: templates_in(row.role, row.run__origin, row.content) for row in rows}, branch)
    for row in rows:
        status = row.run__status
        if not (skips_prompt or status == Status.FAILED):
            is_there = row.run__stored_under == fingerprint
            can_be_built_on = is_there and status in _WHOLE_AT_THE_UPSTREAM and row.run__upstream_ids
            answers = newest_first[-1].content.get("answers", ()) if newest_first else ()
            stored_id = row.run__upstream_ids[-1] if can_be_built_on else ""
            kept_ids.append(row.pk)
            is_signed = not drop_signatures and row.run__origin not in BY_HAND
            message = Message(row.role, row.content, is_signed, row.protocol, frozenset(answers), stored_id)
            if (is_written := row.run__origin == Origin.WRITTEN) or row.pk in values:
                message = replace(message, is_written=is_written, values=values.get(row.pk))
            newest_first.append(message)
        is_refusal = status in (Status.BLOCKED, Status.FAILED)
        skips_prompt = is_refusal and refuses_prompt(row.run__failure, read_reply(row.protocol, row.content))
        drop_signatures = drop_signatures or bool(row.run__drops_signatures)
    return newest_first[::-1], [file for of_turn in files_of(kept_ids).values() for file in of_turn.values()]
