"""Exporting and restoring without a server, and a conversation that has one of everything."""

import io
import json
import zipfile
from decimal import Decimal

from playground.connections.models import Connection
from playground.conversations.lanes import add_lane, change_draft, choose_lane, start_lane
from playground.conversations.models import Conversation, Shelving
from playground.files.models import Attachment
from playground.files.store import store_generated, store_upload, with_options
from playground.gemini.prompts import Result, inline_part, linked_part, prompt_content
from playground.runs.events import Event, pack, unpack
from playground.runs.models import EventLog, Thread, Turn, TurnFile
from playground.schemas.verdict import Verdict, Violation
from playground.transfer.archive.reading import recognises, stage
from playground.transfer.archive.saving import Restoration
from playground.transfer.archive.writing import archive_of
from tests.support import interactions
from tests.support.files import image
from tests.support.server import ROOT
from tests.support.shared_conversation import add_prompt, add_reply
from tests.support.upstream import chunk

VERSION_1 = ROOT / "tests" / "transfer" / "archive" / "version-1.zip"
SIGNED_CALL = {"functionCall": {"name": "weather", "args": {"z": 1, "a": "北京"}}, "thoughtSignature": "QUJD"}
GROUNDING = {
    "groundingChunks": [{"web": {"uri": "https://example.org/sky", "title": "Sky"}}],
    "groundingSupports": [{"segment": {"endIndex": 6, "text": "Sunny."}, "groundingChunkIndices": [0]}],
    "searchEntryPoint": {"renderedContent": "<p>suggestions</p>"},
}
SETTINGS = {
    "model": "m",
    "protocol": "generate",
    "system_instruction": "Be brief.",
    "temperature": 0.0,
    "schema": {"type": "object", "properties": {"reasoning": {}, "answer": {}}},
    "safety": {"harassment": "block_none"},
    "functions": [{"name": "weather", "parameters": {"type": "object"}}],
    "tools": [{"type": "google_search"}, {"type": "mcp_server", "name": "docs", "url": "https://mcp.example"}],
}


def exported(user, *conversations):
    return b"".join(archive_of(user, conversations))


def restored(user, data):
    upload = io.BytesIO(data)
    assert recognises(upload)
    with Restoration(user) as restoration:
        stage(upload, restoration)
        restoration.publish()
    return restoration.conversations


def entries(data):
    with zipfile.ZipFile(io.BytesIO(data)) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def zipped(named, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as opened:
        for name, content in named.items():
            opened.writestr(name, content)
    return data.getvalue()


def without_manifest(data):
    return {name: content for name, content in entries(data).items() if name != "manifest.json"}


def described(data):
    return next(json.loads(content) for name, content in entries(data).items() if name.startswith("conversations/"))


def edited(data, change):
    conversation = described(data)
    change(conversation)
    kept = {name: content for name, content in entries(data).items() if not name.startswith("conversations/")}
    return zipped(kept | {"conversations/1.json": json.dumps(conversation)})


def hold(turn, *files):
    TurnFile.objects.bulk_create(TurnFile(turn=turn, attachment=file) for file in files)
    return turn


def connection_of(user, name="Mine"):
    return Connection.objects.create(owner=user, name=name, base_url="https://private-host.example")


def one_of_everything(user, teammate):
    thread = Thread.objects.create()
    photo = with_options(store_upload(user, "photo.png", io.BytesIO(image())), {"resolution": "low"})
    video = Attachment.objects.create(
        owner=user, name="Clip", mime_type="video/mp4", uri="https://youtu.be/x", options={"start_seconds": 1.5}
    )
    parts = [inline_part(photo.pk, "image/png"), linked_part(video.uri, "video/mp4")]
    prompt = hold(add_prompt(thread, None, user, "Weather? a\0b \ud83d", parts), photo, video)
    verdicts = {"call-0-0": Verdict("invalid", (Violation("$.z", "Too small"),), 1).to_json()}
    call = add_reply(prompt, chunk(SIGNED_CALL, finish="STOP"), status="needs-action", verdicts=verdicts)
    _describe_the_call(call)
    content = prompt_content("", (), [Result(0, "weather", "", {"sky": "clear"}, parts[:1])])
    results = Turn.objects.create(thread=thread, parent=call, author=user, role="user", content=content, is_mocked=True)
    drawing = store_generated(user.pk, image(color="blue"), "image/png")
    last = chunk({"text": "Sunny."}, inline_part(drawing.pk, "image/png"), finish="STOP")
    last["candidates"][0]["groundingMetadata"] = GROUNDING
    figures = {"input_tokens": 9, "output_tokens": 4, "cost": Decimal("0.000012"), "total_ms": 1500}
    answer = add_reply(hold(results, photo), last, settings=SETTINGS, **figures)
    other = add_prompt(thread, None, teammate, "Another branch")
    add_reply(other, {}, status="failed", failure=_BUSY)
    aside = add_reply(
        other, interactions.whole(interactions.output(interactions.text("Aside"))), protocol="interactions"
    )

    conversation = Conversation.objects.create(owner=user, thread=thread, title="天气 / plans")
    connection = str(connection_of(user).pk)
    start_lane(conversation, hold(answer, drawing), {"model": "m", "temperature": "0", "connection": connection})
    add_lane(conversation, aside, {"model": "n", "schema": '{"unfinished', "connection": connection})
    notes = store_upload(user, "notes.txt", io.BytesIO(b"Later"))
    change_draft(choose_lane(user.pk, conversation, "B"), {"prompt": "Unsent", "attachments": [str(notes.pk)]})
    Shelving.objects.create(conversation=conversation, user=user, shelf="pinned")
    return conversation


_BUSY = {"kind": "busy", "message": "Overloaded", "status": 503, "retry_after": 2.0, "reason": ""}


def _describe_the_call(reply):
    outline = {"order": ["contents"], "fields": {}, "items": 1, "links": [], "digest": "0"}
    call = {"method": "POST", "root": "https://private-host.example/v1beta/", "path": "models/m:generateContent"}
    sent = Event(0, "sent", json.dumps(call | {"headers": {"Accept": "*/*"}, "bytes": 9, "outline": outline}))
    refused = Event(1, "refused", json.dumps({"status": 503, "body": "Overloaded"}))
    answered = Event(2, "answered", json.dumps({"status": 200, "headers": {"date": "today"}}))
    log = EventLog.objects.get(run=reply.pk)
    log.packed = pack([sent, refused, sent, answered, *unpack(log.packed)[1:]])
    log.save()
