"""A chunk is roughly a part. Neighbours with the same role make a turn."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from playground.gemini.errors import Failure, Kind
from playground.gemini.generate.parts import answer_text
from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text
from playground.gemini.offsets import utf8
from playground.gemini.reply import Status
from playground.transfer.document import Document, UnreadableError
from playground.transfer.readers.leftovers import note_left_out, unknown_names
from playground.transfer.readers.studio.grounding import Grounding
from playground.transfer.readers.studio.parts import CHUNK_FIELDS, DRIVE_FIELDS, PART_FIELDS, parts_of

_KNOWN = {
    *(*CHUNK_FIELDS, "role", "tokenCount", "createTime", "thinkingBudget", "thinkingLevel", "finishReason"),
    *("grounding", "errorMessage", "safetyRatings", "branchParent", "branchChildren", "isEdited"),
}
_BETWEEN_CHUNKS = "\n\n"


def add_chunks(document: Document, chunks: list[Any], pending: list[JsonObject]) -> None:
    """What is attached to the unsent prompt becomes a last user turn."""
    for number, chunk in enumerate(chunks, 1):
        if not isinstance(chunk, dict) or not isinstance(chunk.get("text") or "", str):
            raise UnreadableError(_("Chunk %(number)d is not an object with text or a file.") % {"number": number})
    chunks = chunks + [each | {"text": "", "role": "user"} for each in pending]
    for group in _turns(chunks):
        if _is_reply(group[0]):
            _add_reply(document, group)
        elif parts := [part for _chunk, of_chunk in _joined(document, group) for part in of_chunk]:
            document.add_prompt(parts)
    for chunk in chunks:
        document.lineage.parents |= _links([chunk.get("branchParent")])
        document.lineage.children |= _links(chunk.get("branchChildren"))
    if count := sum(name in chunk for chunk in chunks for name in DRIVE_FIELDS):
        message = ngettext(
            "%(count)d attachment is on Google Drive and not in the file. Edit the turn marked “attach again”.",
            "%(count)d attachments are on Google Drive and not in the file. Edit the turns marked “attach again”.",
            count,
        )
        document.note(message % {"count": count})
    parts = [part for chunk in chunks for part in as_objects(chunk.get("parts"))]
    left = [name for chunk in chunks for name in unknown_names(chunk, _KNOWN)]
    note_left_out(document, left + [name for part in parts for name in unknown_names(part, PART_FIELDS)])


def _is_reply(chunk: JsonObject) -> bool:
    return chunk.get("role") in ("model", "assistant")


def _turns(chunks: list[JsonObject]) -> list[list[JsonObject]]:
    """A failure is never merged with a finished answer, which would leave the history with it."""
    groups: list[list[JsonObject]] = []
    for previous, chunk in zip([None, *chunks], chunks, strict=False):
        if (
            previous is None
            or _is_reply(previous) != _is_reply(chunk)
            or previous.get("errorMessage")
            or (chunk.get("errorMessage") and previous.get("finishReason"))
        ):
            groups.append([])
        groups[-1].append(chunk)
    return groups


def _joined(document: Document, group: list[JsonObject]) -> Iterator[tuple[JsonObject, list[JsonObject]]]:
    """Each chunk with its parts. Texts of one kind would run into each other, so a gap comes between as a chunk."""
    kinds_with_text = set()
    for chunk in group:
        parts = parts_of(document, chunk)
        if any(part.get("text") for part in parts):
            is_thought = bool(chunk.get("isThought"))
            if is_thought in kinds_with_text:
                yield {}, [{"text": _BETWEEN_CHUNKS} | ({"thought": True} if is_thought else {})]
            kinds_with_text.add(is_thought)
        yield chunk, parts


def _add_reply(document: Document, group: list[JsonObject]) -> None:
    parts: list[JsonObject] = []
    fields: JsonObject = {}
    grounding, offset = Grounding(), 0
    for chunk, of_chunk in _joined(document, group):
        grounding.add(as_object(chunk.get("grounding")), offset)
        offset += sum(len(utf8(answer_text(part))) for part in of_chunk)
        parts += of_chunk
        fields |= {name: chunk[name] for name in ("finishReason", "safetyRatings") if chunk.get(name)}
    error = group[-1].get("errorMessage")
    if parts or error or fields:
        turn = document.add_reply(parts, **fields, **grounding.fields())
        if error:
            turn.status, turn.failure = Status.FAILED, Failure(Kind.IMPORTED, as_text(error))


def _links(links: object) -> dict[str, str]:
    return {as_text(link.get("promptId")): as_text(link.get("displayName")) for link in as_objects(links)}
