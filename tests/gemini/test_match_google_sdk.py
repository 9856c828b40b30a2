"""Google's SDK is given the same settings in its own terms, and the two requests are compared on the wire."""

import base64
import copy
import json
from dataclasses import fields

import httpx
import pytest
from google import genai
from google.genai import types
from pydantic.alias_generators import to_camel

from playground.gemini.endpoint import Endpoint
from playground.gemini.media import encode_body
from playground.gemini.prompts import Result, inline_part, linked_part, prompt_content
from playground.gemini.seam import Message
from playground.gemini.settings import ENUM_TYPE, JSON_TYPE, PLAIN_TYPE, Settings
from playground.gemini.transport import exchange
from tests.support.recordings import ADAPTER, KEY, events, folded
from tests.support.upstream import chunk

BASE_URL, MODEL, IMAGE = "http://upstream.test/api", "gemini-3.5-flash", b"\x89PNG\xfb\xff\xfe"
JSON_SCHEMA = {"type": "object", "properties": {"why_so": {"const": 1}, "answer": {}}, "additionalProperties": False}
OPENAPI = {"type": "OBJECT", "properties": {"why": {"type": "STRING"}, "answer": {"type": "INTEGER", "nullable": True}}}
OWN_ORDER = OPENAPI | {"propertyOrdering": ["answer", "why"]}
NESTED = {"type": "OBJECT", "properties": {"items": {"type": "ARRAY", "items": {"anyOf": [OPENAPI, OWN_ORDER]}}}}
ENUM = {"type": "STRING", "enum": ["yes", "no"]}
SAMPLING = {"temperature": 0.7, "top_p": 0.9, "top_k": 40, "max_output_tokens": 99, "candidate_count": 2, "seed": -7}
SAMPLING |= {"presence_penalty": -0.5, "frequency_penalty": 1.5, "logprobs": 3}
ALIKE = {"stop_sequences": ["\n", "終"], "response_logprobs": True, "system_instruction": "Be brief.\n简短"}
FUNCTIONS = [{"name": "now"}, {"name": "find", "description": "Finds", "parameters": OWN_ORDER}]
JSON_FUNCTIONS = [{"name": "ask", "parametersJsonSchema": JSON_SCHEMA}]
STORES = {"file_search_store_names": ["fileSearchStores/a"], "top_k": 3, "metadata_filter": "year=2026"}
COMPUTER = {"excluded_predefined_functions": ["drag_and_drop"], "enable_prompt_injection_detection": True}
MCP_URL, MCP_HEADERS = "https://mcp.example.com/", {"Authorization": "Bearer made-up"}


def voice(name):
    return {"voice_config": {"prebuilt_voice_config": {"voice_name": name}}}


CASES = {
    "nothing": ({}, {}),
    "sampling": (SAMPLING, SAMPLING),
    "zeros": (dict.fromkeys(SAMPLING, 0), dict.fromkeys(SAMPLING, 0)),
    "words": (ALIKE, ALIKE),
    "false": (
        {"response_logprobs": False, "civic_answers": False, "include_thoughts": False, "thinking_budget": 0},
        {
            "response_logprobs": False,
            "enable_enhanced_civic_answers": False,
            "thinking_config": {"include_thoughts": False, "thinking_budget": 0},
        },
    ),
    "level": (
        {"thinking_level": "xhigh", "include_thoughts": True},
        {"thinking_config": {"thinking_level": types.ThinkingLevel.XHIGH, "include_thoughts": True}},
    ),
    "dynamic budget": ({"thinking_budget": -1}, {"thinking_config": {"thinking_budget": -1}}),
    "resolution": ({"media_resolution": "low"}, {"media_resolution": types.MediaResolution.MEDIA_RESOLUTION_LOW}),
    "plain": ({"response_type": PLAIN_TYPE}, {"response_mime_type": PLAIN_TYPE}),
    "JSON Schema": ({"schema": JSON_SCHEMA}, {"response_mime_type": JSON_TYPE, "response_json_schema": JSON_SCHEMA}),
    "OpenAPI": (
        {"schema": OPENAPI, "schema_dialect": "openapi"},
        {"response_mime_type": JSON_TYPE, "response_schema": OPENAPI},
    ),
    "nested OpenAPI": (
        {"schema": NESTED, "schema_dialect": "openapi"},
        {"response_mime_type": JSON_TYPE, "response_schema": json.loads(json.dumps(NESTED))},
    ),
    "enum": (
        {"schema": ENUM, "schema_dialect": "openapi", "response_type": ENUM_TYPE},
        {"response_mime_type": ENUM_TYPE, "response_schema": ENUM},
    ),
    "safety": (
        {"safety": {"hate_speech": "block_only_high", "harassment": "off"}},
        {
            "safety_settings": [
                {"category": "HARM_CATEGORY_HATE_SPEECH", "threshold": "BLOCK_ONLY_HIGH"},
                {"category": "HARM_CATEGORY_HARASSMENT", "threshold": "OFF"},
            ]
        },
    ),
    "tier": ({"service_tier": "flex"}, {"service_tier": types.ServiceTier.FLEX}),
    "functions": (
        {"functions": FUNCTIONS + JSON_FUNCTIONS, "calling_mode": "any", "allowed_functions": ["now"]},
        {
            "tools": [{"function_declarations": FUNCTIONS + JSON_FUNCTIONS}],
            "tool_config": {"function_calling_config": {"mode": "ANY", "allowed_function_names": ["now"]}},
        },
    ),
    "mixed tools": (
        {"functions": FUNCTIONS, "tools": [{"type": "code_execution"}, {"type": "url_context"}]},
        {
            "tools": [{"code_execution": {}}, {"url_context": {}}, {"function_declarations": FUNCTIONS}],
            "tool_config": {"include_server_side_tool_invocations": True},
        },
    ),
    "search": (
        {"tools": [{"type": "google_search", "search_types": ["web_search", "image_search"]}]},
        {"tools": [{"google_search": {"search_types": {"web_search": {}, "image_search": {}}}}]},
    ),
    "maps": (
        {"tools": [{"type": "google_maps", "latitude": 0, "longitude": -0.5, "enable_widget": True}]},
        {
            "tools": [{"google_maps": {"enable_widget": True}}],
            "tool_config": {"retrieval_config": {"lat_lng": {"latitude": 0, "longitude": -0.5}}},
        },
    ),
    "file search": ({"tools": [{"type": "file_search"} | STORES]}, {"tools": [{"file_search": STORES}]}),
    "computer use": (
        {"tools": [{"type": "computer_use", "environment": "mobile"} | COMPUTER]},
        {"tools": [{"computer_use": {"environment": "ENVIRONMENT_MOBILE"} | COMPUTER}]},
    ),
    "MCP": (
        {"tools": [{"type": "mcp_server", "name": "docs", "url": MCP_URL, "secret": "7"}]},
        {
            "tools": [
                {
                    "mcp_servers": [
                        {"name": "docs", "streamable_http_transport": {"url": MCP_URL, "headers": MCP_HEADERS}}
                    ]
                }
            ]
        },
    ),
    "image": (
        {"response_modalities": ["text", "image"], "aspect_ratio": "16:9", "image_size": "2K"},
        {"response_modalities": ["TEXT", "IMAGE"], "image_config": {"aspect_ratio": "16:9", "image_size": "2K"}},
    ),
    "voice": (
        {"response_modalities": ["audio"], "voice": "Kore", "speech_language": "ja-JP"},
        {"response_modalities": ["AUDIO"], "speech_config": voice("Kore") | {"language_code": "ja-JP"}},
    ),
    "speakers": (
        {"voice": "Kore", "speakers": [{"speaker": "Jo", "voice": "Puck"}, {"speaker": "Al", "voice": "Leda"}]},
        {
            "speech_config": {
                "multi_speaker_voice_config": {
                    "speaker_voice_configs": [{"speaker": "Jo"} | voice("Puck"), {"speaker": "Al"} | voice("Leda")]
                }
            }
        },
    ),
    "never sent": (
        {"mock_results": {"now": 1}, "mock_rounds": 2, "image_type": "image/png", "store": True, "background": True}
        | {"agent": "a", "agent_kind": "dynamic", "agent_options": {"a": 1}}
        | {"webhook_uris": ["https://example.com/hook"], "webhook_inbox": True, "webhook_metadata": {"job": 7}}
        | {"visualization": "auto", "collaborative_planning": True},
        {},
    ),
    "extra": (
        {"seed": 1, "extra": {"tools": [{"googleSearch": {}}], "generation_config": {"response_modalities": ["TEXT"]}}},
        {"seed": 1, "tools": [{"google_search": {}}], "response_modalities": ["TEXT"]},
    ),
}


def meaning(value, name=""):
    """Google reads both spellings and base64 alphabets, and ignores the order of tools and the instruction's role."""
    if name in ("responseJsonSchema", "parametersJsonSchema"):
        return json.dumps(value)
    if name in ("data", "thoughtSignature"):
        return base64.urlsafe_b64decode(value)
    if name == "tools":
        return sorted(map(meaning, value), key=list)
    if name == "systemInstruction":
        return value["parts"]
    if isinstance(value, dict):
        named = {to_camel(key) if "_" in key else key: item for key, item in value.items()}
        return {key: meaning(item, key) for key, item in named.items() if (key, item) != ("generationConfig", {})}
    return [meaning(item) for item in value] if isinstance(value, list) else value


async def both_requests(settings, history, config, contents):
    asked = []

    def answer(request):
        body = meaning(json.loads(request.content))
        asked.append((request.method, str(request.url), request.headers["x-goog-api-key"], body))
        response = chunk("Hi", finish="STOP")
        return httpx.Response(200, content=events(response) if settings.stream else json.dumps(response))

    transport = httpx.MockTransport(answer)
    async with httpx.AsyncClient(transport=transport) as client:
        request = ADAPTER.build_request(settings, history, {"7": MCP_HEADERS})
        body = encode_body(request.body, (holder for holder, _ in ADAPTER.media_in(request.body)), lambda _: IMAGE)
        assert [text async for text, _ in exchange(client, Endpoint(BASE_URL, KEY), "POST", request.path, body)]

        clients = {"httpx_client": httpx.Client(transport=transport), "httpx_async_client": client}
        options = types.HttpOptions(base_url=BASE_URL, api_version="v1beta", **clients)
        with genai.Client(api_key=KEY, vertexai=False, http_options=options) as sdk:
            send = sdk.models.generate_content_stream if settings.stream else sdk.models.generate_content
            list(send(model=MODEL, contents=contents, config=copy.deepcopy(config)))
    return asked


@pytest.mark.parametrize("stream", [True, False])
@pytest.mark.parametrize("name", CASES)
async def test_settings_mean_what_they_do_in_the_sdk(name, stream):
    settings, config = CASES[name]
    history = [Message("user", prompt_content("Hi"))]
    ours, theirs = await both_requests(Settings(model=MODEL, stream=stream, **settings), history, config, "Hi")
    assert ours == theirs


def test_every_setting_of_the_body_is_compared():
    compared = {name for settings, _ in CASES.values() for name in settings}
    assert {field.name for field in fields(Settings)} - compared == {
        "model",
        "protocol",
        "stream",
        "variables",
        "without_signatures",
    }


async def test_files_and_signed_turns_mean_what_they_do_in_the_sdk():
    url = "https://example.com/a.pdf"
    parts = [{"text": "Hm", "thought": True}, {"text": "A cat"}, {"text": "", "thoughtSignature": "+/8="}]
    history = [
        Message("user", prompt_content("What?", [inline_part(1, "image/png"), linked_part(url, "application/pdf")])),
        Message("model", folded(*map(chunk, parts)).content()),
        Message("user", prompt_content("Why?")),
    ]
    files = [
        types.Part.from_bytes(data=IMAGE, mime_type="image/png"),
        types.Part.from_uri(file_uri=url, mime_type="application/pdf"),
    ]
    contents = [
        types.UserContent([*files, "What?"]),
        types.Content.model_validate_json(json.dumps({"role": "model", "parts": parts})),
        types.UserContent("Why?"),
    ]
    ours, theirs = await both_requests(Settings(model=MODEL), history, None, contents)
    assert ours == theirs


async def test_a_result_with_an_image_means_what_it_does_in_the_sdk():
    call = {"functionCall": {"id": "c1", "name": "look", "args": {}}, "thoughtSignature": "QUJD"}
    result = Result(0, "look", "c1", {"seen": True}, [inline_part(1, "image/png")])
    history = [
        Message("model", folded(chunk(call)).content(), answered_calls=frozenset({0})),
        Message("user", prompt_content("", results=[result])),
    ]
    image = types.FunctionResponsePart.from_bytes(data=IMAGE, mime_type="image/png")
    response = types.FunctionResponse(id="c1", name="look", response={"seen": True}, parts=[image])
    contents = [
        types.Content.model_validate_json(json.dumps({"role": "model", "parts": [call]})),
        types.UserContent(types.Part(function_response=response)),
    ]
    ours, theirs = await both_requests(Settings(model=MODEL), history, None, contents)
    assert ours == theirs
