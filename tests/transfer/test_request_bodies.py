import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.gemini.prompts import Result, inline_part, linked_part, prompt_content
from playground.gemini.settings import Settings
from playground.transfer.document import DocumentTurn, UnreadableError
from tests.support.resending import built, imported, notes_of, resent

HELLO = [{"role": "user", "parts": [{"text": "Hello"}]}]
SCHEMA = {"type": "object", "properties": {"order_id": {"type": "string"}, "dueDate": {"type": "string"}}}
OWN = {"order_id": 1, "dueDate": None, "headers": []}


def test_snake_case_and_single_objects_are_read_and_the_users_own_keys_keep_their_case():
    document = imported(
        {
            "system_instruction": {"parts": {"text": "Be brief."}},
            "contents": [
                {"parts": {"inline_data": {"mime_type": "image/png", "data": "QUJD"}}},
                {"role": "model", "parts": {"function_call": {"name": "f", "args": OWN}, "thought_signature": "QUJD"}},
                {"role": "function", "parts": {"function_response": {"name": "f", "response": OWN}}},
            ],
            "tools": {"google_search": {}, "function_declarations": {"name": "f", "parameters_json_schema": SCHEMA}},
            "generation_config": {"top_k": 3, "thinking_config": {"thinking_level": "low"}},
        }
    )
    assert document.settings == Settings(
        system_instruction="Be brief.",
        top_k=3,
        thinking_level="low",
        functions=[{"name": "f", "parametersJsonSchema": SCHEMA}],
        tools=[{"type": "google_search"}],
        extra={"toolConfig": None},
    )
    assert resent(document)[1]["contents"] == [
        {"role": "user", "parts": [{"inlineData": {"mimeType": "image/png", "data": "QUJD"}}]},
        {"role": "model", "parts": [{"functionCall": {"name": "f", "args": OWN}, "thoughtSignature": "QUJD"}]},
        {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": OWN}}]},
    ]


def test_an_interaction_is_read_in_camel_case():
    image = {"type": "image", "uri": "https://example.org/a.png"}
    body = {"model": "m", "input": image, "generationConfig": {"maxOutputTokens": 9}}
    document = imported(body | {"responseFormat": [{"type": "text", "mimeType": "application/json", "schema": SCHEMA}]})
    assert (document.settings.max_output_tokens, document.settings.schema, document.settings.extra) == (9, SCHEMA, None)
    assert resent(document)[1]["input"] == [{"type": "user_input", "content": [image | {"mime_type": "image/png"}]}]


@pytest.mark.parametrize(
    "fields",
    [
        {"labels": {"team_name": "a"}, "cachedContent": "cachedContents/a"},
        {"generationConfig": {"temperature": 3}},
        {"generationConfig": {"stopSequences": [" "], "thinkingConfig": {"includeThoughts": False}}},
        {"generationConfig": {"responseSchema": SCHEMA}},
        {"systemInstruction": {"parts": [{"text": "a"}, {"text": "b"}]}},
        {"safetySettings": [{"category": "HARM_CATEGORY_CIVIC_INTEGRITY", "threshold": "OFF"}]},
        {"tools": [{"googleSearchRetrieval": {}}]},
        {"tools": [{"functionDeclarations": [{"name": "no spaces"}]}]},
    ],
)
def test_what_the_form_lacks_refuses_or_alters_goes_to_extra_json(fields):
    document = imported({"contents": HELLO, **fields})
    assert document.settings == Settings(extra=fields)
    assert "Extra JSON" in notes_of(document)
    assert resent(document)[1] == {"contents": HELLO, **fields}


def test_headers_webhooks_and_stored_ids_are_dropped_with_a_note():
    server = {"type": "mcp_server", "name": "a", "url": "https://mcp.example/a"}
    document = imported(
        {
            "model": "m",
            "input": "Hi",
            "tools": [server | {"url": server["url"] + "?api_key=PRIVATE", "headers": {"Authorization": "PRIVATE"}}],
            "webhook_config": {"uris": ["https://example.org/PRIVATE"]},
            "previous_interaction_id": "PRIVATE",
            "environment": "PRIVATE",
        }
    )
    assert document.settings == Settings(model="m", protocol="interactions", stream=False, tools=[server])
    assert "PRIVATE" not in repr(document)
    assert all(name in notes_of(document) for name in ("Headers", "webhook_config", "previous_interaction_id"))


def test_a_body_cannot_name_a_stored_file():
    data = {"attachment": "7b0f5d0e-0000-4000-8000-000000000000"}
    for body in (
        {"contents": [{"parts": [{"text": "Hi"}, {"inlineData": {"data": data}}]}]},
        {"input": ["Hi", {"type": "model_output", "content": [{"type": "image", "data": data}]}]},
    ):
        assert data["attachment"] not in repr(imported(body))


def some(**strategies):
    return st.fixed_dictionaries({}, optional=strategies)


def one(*values):
    return st.sampled_from(values)


TEXT = st.text("ab好'\"$`\\\n ", max_size=6).map("x{}".format)
TOOLS = one(
    {"type": "google_search", "search_types": ["image_search"]},
    {"type": "code_execution"},
    {"type": "google_maps", "latitude": 1.5, "longitude": 0},
    {"type": "file_search", "file_search_store_names": ["fileSearchStores/a"], "top_k": 2},
    {"type": "computer_use", "environment": "browser"},
    {"type": "mcp_server", "name": "a", "url": "https://mcp.example/a"},
)
SETTINGS = some(
    stream=st.booleans(),
    system_instruction=TEXT,
    temperature=one(0, 0.7),
    top_k=one(0, 40),
    seed=one(-1, 0),
    stop_sequences=st.lists(TEXT, max_size=2),
    thinking_level=one("low", "high"),
    include_thoughts=st.just(True),
    schema=st.just(SCHEMA),
    schema_dialect=one("json", "openapi"),
    safety=st.just({"harassment": "block_none", "hate_speech": "off"}),
    functions=one([{"name": "f", "parametersJsonSchema": SCHEMA}], [{"name": "f", "description": "d"}]),
    calling_mode=one("any", "auto"),
    tools=st.lists(TOOLS, max_size=1),
    response_modalities=one(["text", "image"], ["audio"]),
    aspect_ratio=st.just("16:9"),
    voice=st.just("Kore"),
    speakers=st.just([{"speaker": "A", "voice": "Kore"}, {"speaker": "B", "voice": "Puck"}]),
    store=st.booleans(),
    service_tier=st.just("flex"),
    agent=one("", "", "deep-research-preview"),
    extra=st.just({"labels": {"team_name": "a"}}),
)
FILES = st.lists(one(inline_part("a", "image/png"), linked_part("https://example.org/a", "video/mp4")), max_size=2)
EXCHANGES = st.lists(st.tuples(TEXT, FILES, st.integers(0, 2)), max_size=3)


def reply(protocol, text, calls):
    if protocol == "generate":
        parts = [{"functionCall": {"id": id, "name": "f", "args": OWN}, "thoughtSignature": "QUJD"} for id in calls]
        return {"candidates": [{"content": {"parts": [{"text": text, "thoughtSignature": "REVG"}, *parts]}}]}
    said = {"type": "model_output", "content": [{"type": "text", "text": text}]}
    steps = [{"type": "function_call", "id": id, "name": "f", "arguments": OWN} for id in calls]
    return {"steps": [{"type": "thought", "signature": "QUJD"}, said, *steps]}


def conversation(protocol, exchanges):
    turns = [DocumentTurn("user", prompt_content("Hello"))]
    for text, files, count in exchanges:
        calls = [f"call-{len(turns)}-{at}" for at in range(count)]
        results = [Result(at, "f", id, {"error": text} if at else OWN, files[:1]) for at, id in enumerate(calls)]
        turns.append(DocumentTurn("model", reply(protocol, text, calls), protocol))
        turns.append(DocumentTurn("user", prompt_content(text, copy.deepcopy(files), results)))
    return turns


@pytest.mark.parametrize("protocol", ["generate", "interactions"])
@settings(derandomize=True, max_examples=30, deadline=None, database=None, phases=["generate"])
@given(SETTINGS, EXCHANGES)
def test_building_reading_and_building_again_changes_nothing(protocol, fields, exchanges):
    chosen = Settings(model="gemini-3.5-flash", protocol=protocol, **fields)
    path, body = built(chosen, conversation(protocol, exchanges), lambda id: b"bytes")
    document = imported(f"curl https://h/v1beta/{path} -d @- <<'END'\n{json.dumps(body)}\nEND")
    assert resent(document) == (path, body)
    assert document.settings.extra == chosen.extra or chosen.agent


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


@pytest.mark.parametrize("protocol", ["generate", "interactions"])
@settings(derandomize=True, max_examples=30, deadline=None, database=None, phases=["generate"])
@given(SETTINGS, EXCHANGES, st.data())
def test_a_value_of_the_wrong_shape_is_carried_or_explained(protocol, fields, exchanges, data):
    _, body = built(Settings(protocol=protocol, **fields), conversation(protocol, exchanges), lambda id: b"bytes")
    for holder, key in data.draw(st.lists(st.sampled_from(list(places(body))), min_size=1, max_size=3)):
        holder[key] = copy.deepcopy(data.draw(one(None, 1, True, "a", [], [1], [[]], {}, {"a": 1}, [{}])))
    try:
        document = imported(body)
    except UnreadableError as error:
        assert error.cause  # noqa: PT017
    else:
        assert resent(document)[0]


def test_a_result_inside_a_user_input_answers_its_call():
    call = {"type": "function_call", "id": "1", "name": "add", "arguments": {}}
    result = {"type": "function_result", "call_id": "1", "name": "add", "result": {"sum": 18}}
    document = imported({"model": "m", "input": ["Add", call, {"type": "user_input", "content": [result]}]})
    assert resent(document)[1]["input"][1:] == [call, result]
