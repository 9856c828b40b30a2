"""What an imported request sends when it is run, short of the database and the network."""

import json

from playground.accounts.models import User
from playground.gemini.media import encode_body
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Message
from playground.transfer.calls import settle_turns
from playground.transfer.detection import documents_in
from playground.workbench.forms.filling import draft_of
from playground.workbench.forms.settings import SettingsForm


def imported(source):
    [document] = documents_in(source if isinstance(source, str) else json.dumps(source))
    return document


def notes_of(document):
    return " ".join(note.text for note in document.notes)


def built(settings, turns, read_blob):
    """The request's path and body."""
    answers = [turn.content.get("answers", ()) for turn in turns[1:]] + [()]
    history = [
        Message(turn.role, turn.content, protocol=turn.protocol, answered_calls=frozenset(answered))
        for turn, answered in zip(turns, answers, strict=False)
    ]
    adapter = ADAPTERS[settings.protocol]
    request = adapter.build_request(settings, history)
    holders = [holder for holder, _ in adapter.media_in(request.body)]
    return request.path, json.loads(encode_body(request.body, holders, read_blob))


def resent(document):
    form = SettingsForm(draft_of(document.settings), User(), [])
    assert list(form.errors) == ["connection"]
    settle_turns(document)
    return built(form.settings(), document.turns, lambda id: document.blobs[id].data)
