"""A version in the workbench. No call is made."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from uuid import uuid4

from django.db import transaction
from django.urls import reverse

from playground.accounts.models import User
from playground.branching.grafts import Graft
from playground.connections.access import usable_connections
from playground.connections.models import Connection
from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation, FirstDraft
from playground.conversations.signals import turns_added
from playground.core import limits
from playground.files.forms import attachments_in_order
from playground.files.models import Attachment
from playground.files.store import copy_attachments, delete_attachments
from playground.gemini.errors import Failure, Kind
from playground.gemini.generate.history import contents_of
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import prompt_text
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.prompts.links import DRAFT_KEY, link
from playground.prompts.models import Version
from playground.prompts.turns import examples_and_final, messages_of, with_new_file_ids
from playground.rendering import displayable
from playground.runs.models import Origin, Thread
from playground.runs.written import reply_content
from playground.workbench.drafts import first_draft
from playground.workbench.forms.filling import draft_of

_AS_OPENED = "library_digest"
_NOT_TYPED = ("connection", "model", "stream", "protocol", "schema_dialect", DRAFT_KEY, _AS_OPENED)
_NO_PROMPT: JsonObject = {"role": "user", "parts": []}


@transaction.atomic
def open_in_workbench(
    user: User, version: Version, variables: Mapping[str, str], connection: Connection | None = None
) -> str:
    """`variables` take the place of the samples. The caller has checked that the user may read the version."""
    settings = Settings(**version.settings)
    values = {name: variables.get(name, sample) for name, sample in settings.variables.items()}
    settings = replace(settings, variables=values)
    originals = {uuid4(): file for file in version.files()}
    files = {str(id): file for id, file in copy_attachments(user, originals).items()}
    turns = with_new_file_ids(version.turns, {str(file.pk): str(id) for id, file in originals.items()})
    examples, final = examples_and_final(turns)
    final = final or _NO_PROMPT
    draft: JsonObject = {name: displayable(value) for name, value in draft_of(settings).items()}
    draft["connection"] = _connection_id(user, connection)
    unsent = {"prompt": displayable(prompt_text(final)), "attachments": final.get("files", [])}
    if not examples and _take_first_draft(user, draft | unsent | {DRAFT_KEY: str(version.prompt_id)}):
        return reverse("workbench:new")

    graft = Graft(user, None)
    _add_turns(graft, examples or [final], settings, files)
    if not examples:
        # A conversation stands at a reply, so the final turn gets an empty one, which Retry replaces.
        graft.add_reply({"candidates": []}, Origin.IMPORTED, settings, Status.STOPPED)
        graft.runs[-1].failure = asdict(Failure(Kind.UNANSWERED))
    title = version.label[-limits.TITLE_CHARACTERS :]
    conversation = Conversation.objects.create(owner=user, thread=Thread.objects.create(), title=title)
    graft.save(conversation.thread_id)
    start_lane(conversation, graft.turns[-1], draft | unsent if examples else draft)
    link(user, conversation, version.prompt)
    turns_added.send(Conversation, thread_id=conversation.thread_id)
    return conversation.get_absolute_url()


def _connection_id(user: User, wanted: Connection | None) -> str:
    usable = list(usable_connections(user))
    return str(wanted.pk if wanted and wanted in usable else first_draft(user, usable)["connection"])


def _add_turns(graft: Graft, turns: Sequence[JsonObject], settings: Settings, files: Mapping[str, Attachment]) -> None:
    for turn, message in zip(turns, messages_of(turns), strict=True):
        held = [files[id] for id in turn.get("files", ()) if id in files]
        if message.role == "user":
            graft.add_user_turn(message.content, held)
            continue
        status = Status.NEEDS_ACTION if message.answered_calls else Status.COMPLETE
        if turn.get("is_literal"):
            # A written turn is a template. A carried one goes as it is, so its calls need their stand-in signature.
            content = reply_content(contents_of([message])[0]["parts"])
            graft.add_reply(content, Origin.CARRIED, replace(settings, variables={}), status, held)
        else:
            graft.add_reply(message.content, Origin.WRITTEN, settings, status, held)


def _take_first_draft(user: User, draft: JsonObject) -> bool:
    """False if the new conversation's form holds anything of the user's own."""
    saved, _is_new = FirstDraft.objects.select_for_update().get_or_create(owner=user)
    if _digest(saved.draft) not in (_digest({}), saved.draft.get(_AS_OPENED)):
        return False
    left = [file.pk for file in attachments_in_order(user, saved.draft.get("attachments", []))]
    delete_attachments(Attachment.objects.filter(pk__in=left, uses=None))
    saved.draft = draft | {_AS_OPENED: _digest(draft)}
    saved.save()
    return True


def _digest(draft: JsonObject) -> str:
    typed = {name: value for name, value in draft.items() if value and name not in _NOT_TYPED}
    return hashlib.sha256(json.dumps(typed, sort_keys=True).encode()).hexdigest()
