"""A captured call read back: to be shown, continued in the workbench, or made a dataset's row."""

import base64
import copy
from collections.abc import Callable
from functools import cached_property

from django.db import transaction
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.access import usable_connections
from playground.conversations.models import Conversation
from playground.datasets.models import Cell
from playground.files.models import Attachment
from playground.gateway.bodies import last_prompt, media_holders, text_of
from playground.gateway.models import Capture
from playground.gemini.errors import Failure
from playground.gemini.extra import field_of
from playground.gemini.json_types import JsonObject
from playground.gemini.media import referenced_id
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Status
from playground.rendering import displayable
from playground.runs.branches import files_of
from playground.transfer.attachments import ImportedFiles
from playground.transfer.document import Blob, Document, DocumentTurn, Note, UnreadableError
from playground.transfer.plans import Planner
from playground.transfer.readers import generate
from playground.transfer.storing import store_plans
from playground.workbench.drafts import first_draft


class Captured:
    def __init__(self, capture: Capture) -> None:
        self.capture, self.run = capture, capture.run
        prompt = self.run.turn.parent
        assert prompt
        fields = self.run.request["body"] | prompt.content
        # A budget's output limit can have added a field.
        self._body = {name: fields[name] for name in [*capture.field_order, *fields] if name in fields}
        files = files_of([prompt.pk, self.run.pk])
        self.request_files, self.reply_files = files[prompt.pk], files[self.run.pk]

    @property
    def lacks_contents(self) -> bool:
        """Large contents are stored a moment after the call has started."""
        return "contents" in self.capture.field_order and "contents" not in self._body

    @cached_property
    def prompt_text(self) -> str:
        return displayable(text_of(last_prompt(self._body)))

    def whole_body(self) -> JsonObject:
        return self._with_media(lambda file: base64.b64encode(file.read()).decode())

    def short_body(self) -> JsonObject:
        return self._with_media(lambda file: f"[{file.name}, {filesizeformat(file.size)}]")

    def row_values(self) -> dict[str, Cell]:
        values: dict[str, Cell] = {"prompt": self.prompt_text}
        if instruction := text_of(field_of(self._body, "systemInstruction")):
            values["instruction"] = displayable(instruction)
        ids = map(referenced_id, media_holders({"contents": last_prompt(self._body)}))
        for number, id in enumerate((id for id in ids if id in self.request_files), 1):
            values["file" if number == 1 else f"file {number}"] = {"file": id}
        if leading := read_reply(self.run.turn.protocol, self.run.turn.content).leading:
            values["answer"] = displayable(leading.text())
        return values

    def open(self, user: User) -> tuple[Conversation, list[Note]]:
        """A new conversation, with files of its own. Raises UnreadableError."""
        document, files = self._document(), ImportedFiles(user)
        connections = list(usable_connections(user))
        try:
            plan = Planner(user, files).plan(document, may_be_a_draft=False)
            is_usable = self.run.connection_id in [each.pk for each in connections]
            usual = first_draft(user, connections)["connection"]
            plan.draft["connection"] = str(self.run.connection_id) if is_usable else usual
            with transaction.atomic():
                [conversation] = store_plans(user, [plan])
        except BaseException:
            files.discard()
            raise
        return conversation, plan.notes

    def _document(self) -> Document:
        [document] = generate.read(self.whole_body(), self.capture.path)
        if not document.turns:
            raise UnreadableError(_("The request has no contents."))
        if document.turns[-1].role == "user" and not self.run.is_running:
            failure = Failure(**self.run.failure) if self.run.failure else None
            reply = DocumentTurn("model", self.run.turn.content, status=Status(self.run.status), failure=failure)
            document.turns.append(reply)
            document.blobs |= {id: Blob(file.read(), file.mime_type) for id, file in self.reply_files.items()}
        return document

    def _with_media(self, data_of: Callable[[Attachment], str]) -> JsonObject:
        body = copy.deepcopy(self._body)
        for holder in media_holders(body):
            if id := referenced_id(holder):
                holder["data"] = data_of(self.request_files[id]) if id in self.request_files else _("[not kept]")
        return body
