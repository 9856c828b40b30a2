"""Google's SDK is given the same settings in its own terms, and the two requests are compared on the wire."""

import json

import httpx
import pytest
from google import genai
from google.genai import types

from playground.gemini.endpoint import Endpoint
from playground.gemini.settings import JSON_TYPE, Settings
from tests.support.interaction_rows import TOOLS
from tests.support.interactions import INTERACTIONS, text, user, whole
from tests.support.recordings import KEY

BASE_URL, MODEL, AGENT = "http://upstream.test/api", "gemini-3.5-flash", "deep-research-preview-04-2026"
SAMPLING = {"temperature": 0.5, "top_p": 0, "max_output_tokens": 99, "seed": -7, "stop_sequences": ["終"]}
ALIKE = {"system_instruction": "Be brief", "service_tier": "flex", "store": False}
OPENAPI = {"type": "OBJECT", "properties": {"n": {"type": "INTEGER", "nullable": False}}}
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer", "nullable": False}}}
SPEAKERS = [{"speaker": "Ann", "voice": "Kore"}, {"speaker": "Bo", "voice": "Puck"}]
RESEARCH = {"visualization": "off", "collaborative_planning": False}
CASES = {
    "nothing": ({}, {}),
    "sampling": (SAMPLING, {"generation_config": SAMPLING}),
    "alike": (ALIKE, ALIKE),
    "thinking": (
        {"thinking_level": "low", "include_thoughts": False},
        {"generation_config": {"thinking_level": "low", "thinking_summaries": "none"}},
    ),
    "safety": ({"safety": {"harassment": "off"}}, {"safety_settings": [{"type": "harassment", "threshold": "off"}]}),
    "schema": (
        {"schema": OPENAPI, "schema_dialect": "openapi"},
        {"response_format": {"type": "text", "mime_type": JSON_TYPE, "schema": SCHEMA}},
    ),
    "functions": (
        {"functions": [{"name": "f", "description": "Finds", "parameters": OPENAPI}], "calling_mode": "any"},
        {
            "tools": [{"type": "function", "name": "f", "description": "Finds", "parameters": SCHEMA}],
            "generation_config": {"tool_choice": "any"},
        },
    ),
    "allowed functions": (
        {"calling_mode": "validated", "allowed_functions": ["f"]},
        {"generation_config": {"tool_choice": {"allowed_tools": {"mode": "validated", "tools": ["f"]}}}},
    ),
    **{tool["type"]: ({"tools": [tool]}, {"tools": [tool]}) for tool in TOOLS},
    "image": (
        {"response_modalities": ["text", "image"], "aspect_ratio": "16:9", "image_size": "2K"},
        {"response_format": [{"type": "text"}, {"type": "image", "aspect_ratio": "16:9", "image_size": "2K"}]},
    ),
    "video": (
        {"response_modalities": ["video"], "aspect_ratio": "9:16"},
        {"response_format": {"type": "video", "aspect_ratio": "9:16"}},
    ),
    "voice": (
        {"response_modalities": ["audio"], "voice": "Kore", "speech_language": "fr-FR"},
        {
            "response_format": {"type": "audio"},
            "generation_config": {"speech_config": [{"voice": "Kore", "language": "fr-FR"}]},
        },
    ),
    "speakers": ({"voice": "Leda", "speakers": SPEAKERS}, {"generation_config": {"speech_config": SPEAKERS}}),
    "research": (
        {"agent": AGENT, "agent_kind": "deep-research", "include_thoughts": True, **RESEARCH},
        {
            "agent": AGENT,
            "background": True,
            "agent_config": {"type": "deep-research", "thinking_summaries": "auto", **RESEARCH},
        },
    ),
    "webhooks": (
        {"webhook_uris": [BASE_URL], "webhook_metadata": {"job": 0, "tags": ["終"]}},
        {"webhook_config": {"uris": [BASE_URL], "user_metadata": {"job": 0, "tags": ["終"]}}},
    ),
    "webhook URIs alone": ({"webhook_uris": [BASE_URL]}, {"webhook_config": {"uris": [BASE_URL]}}),
    "dynamic agent": (
        {"agent": "mine", "agent_kind": "dynamic", "agent_options": {"depth": 2}},
        {"agent": "mine", "agent_config": {"type": "dynamic", "depth": 2}},
    ),
}


@pytest.fixture(scope="module")
def sdk():
    requests = []

    def answer(request):
        requests.append(request)
        return httpx.Response(200, json=whole())

    options = types.HttpOptions(
        base_url=BASE_URL, api_version="v1beta", client_args={"transport": httpx.MockTransport(answer)}
    )
    with genai.Client(api_key=KEY, http_options=options) as client:
        yield client.interactions, requests


@pytest.mark.parametrize("name", CASES)
def test_the_request_is_the_one_that_the_sdk_sends(sdk, name):
    (interactions, requests), (ours, theirs) = sdk, CASES[name]
    interactions.create(input=[text("Hi")], **({} if "agent" in theirs else {"model": MODEL}), **theirs)
    request = INTERACTIONS.build_request(Settings(model=MODEL, stream=False, **ours), [user("Hi")])
    assert Endpoint(BASE_URL, KEY).url(request.path) == str(requests[-1].url)
    assert {"stream": False} | request.body == {"stream": False} | json.loads(requests[-1].content)


def test_stored_work_is_reached_where_the_sdk_reaches_it(sdk):
    (interactions, requests), stored = sdk, INTERACTIONS.stored("v1_a")
    interactions.get("v1_a")
    interactions.cancel("v1_a")
    paths = [request.url.path.removeprefix("/api/v1beta/") for request in requests[-2:]]
    assert paths == [stored.path, stored.cancel_path]
