"""The media of a reply becomes stored files, and its events keep references to them."""

import hashlib
import json

from playground.files.models import Attachment
from playground.files.store import store_generated
from playground.gemini.json_types import JsonObject
from playground.gemini.media import decode_data, reference_to
from playground.gemini.seam import Adapter
from playground.runs.audio import clips_in, is_audio
from playground.runs.branches import files_of
from playground.runs.events import Event, EventKind
from playground.runs.models import Run, TurnFile


class ReplyMedia:
    def __init__(self, run: Run, adapter: Adapter) -> None:
        self.files: dict[str, Attachment] = {}
        self.has_loose_audio = False
        """Whether the events may hold pieces of audio that `gather_audio` has yet to store."""
        self._run, self._adapter = run, adapter

    def load(self) -> None:
        """Take up a run that another process began."""
        self.files.update(files_of([self._run.pk])[self._run.pk])
        self.has_loose_audio = True

    def needs_storing(self, response: JsonObject, is_streamed: bool) -> bool:
        """Ask it of every response, as it also notes the audio that is left for the end."""
        media = list(self._adapter.media_in(response))
        loose = sum(_is_loose(holder, mime_type, is_streamed) for holder, mime_type in media)
        self.has_loose_audio |= loose > 0
        return loose < len(media)

    def store(self, response: JsonObject, is_streamed: bool) -> None:
        """Replace each `data` by a reference, in place. If it raises, nothing has been replaced."""
        replacements: list[tuple[JsonObject, JsonObject | str]] = []
        for holder, mime_type in list(self._adapter.media_in(response)):
            if _is_loose(holder, mime_type, is_streamed):
                self.has_loose_audio = True
            elif data := decode_data(holder):
                replacements.append((holder, self._keep(data, mime_type)))
            elif not isinstance(holder.get("data", ""), str):
                # Only references of our own making may stand here.
                replacements.append((holder, ""))
        for holder, replacement in replacements:
            holder["data"] = replacement

    def gather_audio(self, events: list[Event]) -> list[Event] | None:
        """Store streamed audio. Returns the events with a reference in each file's first piece, and no base64."""
        if not self.has_loose_audio:
            return None
        responses = {at: json.loads(event.text) for at, event in enumerate(events) if event.kind == EventKind.RECEIVED}
        pieces = {
            at: loose
            for at, response in responses.items()
            if (loose := [each for each in self._adapter.media_in(response) if _is_loose(*each, is_streamed=True)])
        }
        if not any(holder.get("data") for loose in pieces.values() for holder, _ in loose):
            return None
        clips = clips_in(events, pieces)
        for loose in pieces.values():
            for holder, _ in loose:
                if "data" in holder:
                    holder["data"] = ""
        for clip in clips:
            reference = self._keep(clip.data, clip.mime_type)
            for holder in clip.openings:
                holder["data"] = reference
        return [
            event._replace(text=json.dumps(responses[at])) if at in pieces else event for at, event in enumerate(events)
        ]

    def _keep(self, data: bytes, mime_type: str) -> JsonObject:
        identity = (hashlib.sha256(data).hexdigest(), mime_type)
        attachment = next((file for file in self.files.values() if (file.digest, file.mime_type) == identity), None)
        if attachment is None:
            attachment = store_generated(self._run.user_id, data, mime_type)
            TurnFile.objects.create(turn_id=self._run.pk, attachment=attachment)
            self.files[str(attachment.pk)] = attachment
        return reference_to(attachment.pk)


def _is_loose(holder: JsonObject, mime_type: str, is_streamed: bool) -> bool:
    """Streamed audio comes in hundreds of pieces, which stay in the events until they can be joined."""
    return is_streamed and is_audio(mime_type) and isinstance(holder.get("data", ""), str)
