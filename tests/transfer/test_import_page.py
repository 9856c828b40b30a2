import json

import pytest
from django.apps import apps

from playground.conversations.models import Conversation, FirstDraft
from playground.core import limits
from playground.files.models import Attachment
from playground.runs.models import Turn
from playground.transfer.detection import documents_in
from playground.transfer.text import decoded
from tests.support.imports import PNG, call, model, send, studio, user, zipped

GOOD = studio(user("你好"), model("é"))
PRETTY = json.dumps(GOOD, indent=1, ensure_ascii=False)
WITH_IMAGE = studio({"inlineImage": {"mimeType": "image/png", "data": PNG}}, model("b"))
KEY = "sk-a-key-that-must-go"


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    client.force_login(owner)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("wrapping", ["{}", "\n\n{}\n\n", "\n```json\n{}\n```\n"])
def test_the_way_a_file_was_saved_changes_nothing(encoding, wrapping):
    saved = wrapping.format(PRETTY).replace("\n", "\r\n").encode(encoding)
    assert documents_in(decoded(saved)) == documents_in(PRETTY)


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (b'```\n{"messages": [\n 1 2]}\n```', "bad, line 3, column 4: This is not valid JSON"),
        (b'{"chunkedPrompt": {"chunks": [', "bad, line 1, column 31: The JSON breaks off"),
        (b'{"messages":\n"caf\xe9"}', "bad, line 2, column 5: This is not UTF-8"),
        (b'{"messages": [NaN]}', "too large, or NaN"),
        (b'{"messages":' + b"[" * 200 + b"]" * 200 + b"}", "more than 128 levels"),
        (b'{"messages":' + b"[" * 100_000, "more than 128 levels"),
        (b'{"messages": [{"content": "a"}]}', "Message 1 needs a role"),
        (zipped({"a/inner": b'{"runSettings": {,'}), "bad/inner, line 1, column 18"),
        (zipped({"a": GOOD})[:-30], "This zip is damaged"),
    ],
    ids=range(9),
)
def test_a_broken_file_is_named_and_nothing_is_imported(client, broken, message):
    assert message in send(client, files={"good": WITH_IMAGE, "bad": broken}).text
    assert not Turn.objects.exists()
    assert not Attachment.objects.exists()


def test_a_failure_while_storing_leaves_nothing(client, monkeypatch):
    monkeypatch.setattr("playground.transfer.storing.unsaved_place", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        send(client, WITH_IMAGE)
    assert not Turn.objects.exists()
    assert not Attachment.objects.exists()


@pytest.mark.parametrize("limit", ["JSON_BYTES", "EXPANDED_BYTES", "ZIP_ENTRIES", "CONVERSATIONS", "TURNS"])
def test_an_import_past_a_limit_is_refused(client, monkeypatch, limit):
    monkeypatch.setattr(limits, f"IMPORT_{limit}", 1)
    assert "at most" in send(client, files={"a.zip": zipped({"a": GOOD, "b": GOOD})}).text
    assert not Turn.objects.exists()


@pytest.mark.parametrize("stated", [b"\3\0\3\0", b"\1\0\1\0"])
def test_a_zip_with_too_many_entries_is_refused_unopened_whatever_number_it_states(client, monkeypatch, stated):
    packed = zipped({"a": GOOD, "b": GOOD, "c": GOOD})
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 2)
    monkeypatch.setattr("zipfile.ZipFile._RealGetContents", lambda _: pytest.fail("The directory was read"))
    page = send(client, files={"a.zip": packed[:-14] + stated + packed[-10:]})
    assert "a.zip: This zip holds too many files" in page.text


def test_a_key_is_stored_nowhere(client, caplog):
    body = json.dumps({"messages": [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}]})
    command = f"curl 'https://example.org/v1/chat/completions?key={KEY}' -H 'Authorization: Bearer {KEY}' -d '{body}'"
    refused = send(client, command[:-3])
    assert KEY in refused.text
    assert "no-store" in refused["Cache-Control"]
    report = send(client, command)
    assert "key was dropped" in report.text
    rows = [list(each._base_manager.values()) for each in apps.get_models() if each._meta.managed]
    assert KEY not in f"{rows}{report.text}{dict(client.session)}{caplog.text}"


def test_a_lone_prompt_fills_a_new_conversation_but_never_replaces_what_waits_there(client):
    assert send(client, [{"role": "user", "content": "First"}]).request["PATH_INFO"] == "/"
    send(client, [{"role": "user", "content": "Second"}])
    assert FirstDraft.objects.get().draft["prompt"] == "First"
    assert Conversation.objects.get().title == "Second"


def test_the_report_is_its_owners_alone(client, outsider):
    assert "Imported 2" in send(client, [GOOD, GOOD]).text
    client.force_login(outsider)
    assert client.get("/import/report/").url == "/import/"


def test_a_conversation_that_opens_with_a_reply_or_holds_nothing_still_has_a_prompt_above_each_reply(client):
    send(client, [studio(model("Hello")), studio(), studio(pending="Unsent")])
    assert [turn.parent.content["parts"] for turn in Turn.objects.filter(role="model").order_by("pk")] == [
        *([], [], [{"text": "Unsent"}])
    ]


def _with_odd_texts(value, name=""):
    if isinstance(value, dict):
        return {key: _with_odd_texts(inner, key) for key, inner in value.items()} | {ODD: ODD}
    if isinstance(value, list):
        return [_with_odd_texts(inner) for inner in value]
    return value + ODD if isinstance(value, str) and name not in ("role", "type", "file_data") else value


ODD = "a\0b\ud800"
RICH = [
    studio(
        user("a", youtubeVideo={"id": "v"}, videoMetadata={"fps": 1}, branchParent={"promptId": "p"}),
        model("b", parts=[{"text": "b"}], finishReason="STOP", grounding={"groundingSources": [{"uri": "u"}]}),
        model("", errorMessage="e"),
        temperature=1,
        responseModalities=["TEXT"],
    )
    | {"systemInstruction": "s"},
    {
        "model": "m",
        "stop": ["s"],
        "tools": [{"type": "function", "function": {"name": "f", "description": "d"}}],
        "messages": [
            {"role": "user", "content": [{"type": "file", "file": {"filename": "a", "file_data": "QQ=="}}]},
            {"role": "assistant", "tool_calls": [call("1", "f", "{}")]},
            {"role": "tool", "tool_call_id": "1", "content": "r"},
        ],
    },
]


@pytest.mark.parametrize("document", RICH, ids=["studio", "openai"])
def test_nul_and_lone_surrogates_anywhere_are_imported(client, document):
    assert "Imported 1 conversation" in send(client, _with_odd_texts(document)).text
    made = Conversation.objects.get()
    assert client.get(made.get_absolute_url()).status_code == 200
    assert json.dumps(ODD)[1:-1] in json.dumps([turn.content for turn in made.thread.turns.all()])
