import json

import pytest

from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.runs.models import Run
from playground.transfer.detection import documents_in
from tests.support.imports import PNG, PNG_BYTES, call, draft_in, next_contents, send

CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
PARAMETERS = {"type": "object", "properties": {"x": {"type": "integer"}}}


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    client.force_login(owner)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"messages": CHAT}),
        json.dumps(CHAT),
        json.dumps({"input": CHAT}),
        "\n".join(map(json.dumps, CHAT)),
        f"curl https://example.org/v1/chat/completions -d '{json.dumps({'messages': CHAT})}'",
    ],
)
def test_every_form_gives_the_same_turns(text):
    [document] = documents_in(text)
    assert document.turns[0].content == {"parts": [{"text": "Hi"}]}
    assert document.turns[1].content["candidates"][0]["content"]["parts"] == [{"text": "Hello"}]


def test_each_line_of_jsonl_is_a_conversation(client):
    send(client, files={"set.jsonl": f"{json.dumps({'messages': CHAT})}\n\n".encode() * 2})
    assert sorted(Conversation.objects.values_list("title", flat=True)) == ["set (1)", "set (2)"]


def test_options_become_settings(client):
    body = {
        "model": "gpt-4o",
        "messages": [{"role": "system", "content": "A"}, {"role": "developer", "content": "B"}, *CHAT],
        **{"temperature": 0, "seed": 0, "max_tokens": 9, "stop": "END", "logit_bias": {"1": 1}},
        "tools": [{"type": "function", "function": {"name": "f", "parameters": PARAMETERS}}],
        "tool_choice": {"type": "function", "function": {"name": "f"}},
        "response_format": {"type": "json_schema", "json_schema": {"name": "r", "schema": PARAMETERS}},
    }
    page = send(client, body)
    expected = {
        **{"system_instruction": "A\n\nB", "temperature": 0, "seed": 0, "max_output_tokens": 9},
        **{"stop_sequences": ["END"], "calling_mode": "any", "allowed_functions": ["f"], "schema": PARAMETERS},
        "functions": [{"name": "f", "parametersJsonSchema": PARAMETERS}],
    }
    assert {name: Run.objects.get().settings[name] for name in expected} == expected
    assert "logit_bias" in page.text
    assert "is not a Gemini model" in page.text


def test_results_find_their_calls_in_any_order(client):
    calls = {"role": "assistant", "content": None, "tool_calls": [call("1", "f", '{"x":1}'), call("2", "g", "{oops")]}
    results = [{"role": "tool", "tool_call_id": id, "content": text} for id, text in (("2", '{"a":1}'), ("1", "42"))]
    page = send(client, [CHAT[0], calls, *results, CHAT[1]])
    _prompt, asked, answered, _reply = next_contents(Conversation.objects.get())
    assert asked["parts"][0] == {
        "functionCall": {"id": "1", "name": "f", "args": {"x": 1}},
        "thoughtSignature": "skip_thought_signature_validator",
    }
    assert asked["parts"][1]["functionCall"]["args"] == {"arguments": "{oops"}
    assert [part["functionResponse"] for part in answered["parts"]] == [
        {"id": "1", "name": "f", "response": {"result": 42}},
        {"id": "2", "name": "g", "response": {"a": 1}},
    ]
    assert "not a JSON object" in page.text


def test_the_responses_form_that_ends_in_a_result_waits_for_a_retry(client):
    items = [
        {"role": "user", "content": [{"type": "input_text", "text": "Hi"}]},
        {"type": "function_call", "call_id": "c", "name": "f", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c", "output": "sunny"},
    ]
    send(client, {"instructions": "A", "input": items, "tools": [{"type": "function", "name": "f"}]})
    made = Conversation.objects.get()
    assert next_contents(made)[-1]["parts"][0]["functionResponse"]["response"] == {"result": "sunny"}
    assert draft_in(made)["system_instruction"] == "A"
    assert "imported without a reply" in client.get(made.get_absolute_url()).text


def test_a_result_without_a_call_is_kept_as_text(client):
    page = send(client, [*CHAT, {"role": "tool", "tool_call_id": "x", "content": "lost"}, CHAT[1]])
    assert "lost" in next_contents(Conversation.objects.get())[2]["parts"][0]["text"]
    assert "answers no call" in page.text


def test_a_last_prompt_waits_in_the_form_with_its_files(client):
    parts = [
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}},
        {"type": "image_url", "image_url": {"url": "https://example.org/a.png"}},
        {"type": "file", "file": {"filename": "a.pdf", "file_data": "JVBERg=="}},
        {"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}},
        {"type": "file", "file": {"file_id": "file-1"}},
    ]
    send(client, [*CHAT, {"role": "user", "content": parts}])
    draft = draft_in(Conversation.objects.get())
    image, link, pdf, audio = (Attachment.objects.get(pk=id) for id in draft["attachments"])
    assert (image.read(), link.uri, pdf.name) == (PNG_BYTES, "https://example.org/a.png", "a.pdf")
    assert (audio.mime_type, draft["prompt"]) == ("audio/wav", "[File: attach again]")
