import copy

import pytest

from playground.gemini.generate.history import PLACEHOLDER_SIGNATURE
from playground.gemini.prompts import FileOptions, Result, inline_part, linked_part, prompt_content
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from tests.support.recordings import ADAPTER, folded
from tests.support.upstream import chunk

FUNCTIONS, SEARCH = [{"name": "f"}], {"type": "google_search"}
SIGNED, PLACEHOLDER = {"thoughtSignature": "QUJD"}, {"thoughtSignature": PLACEHOLDER_SIGNATURE}


def body(*history, **settings):
    return ADAPTER.build_request(Settings(**settings), history).body


def call(name):
    return {"functionCall": {"name": name, "args": {}}}


def model_turn(*parts, answered):
    return Message("model", folded(*map(chunk, parts)).content(), answered_calls=frozenset(answered))


def test_a_calling_mode_goes_only_with_functions():
    assert body(calling_mode="any", tools=[SEARCH]) == {"tools": [{"googleSearch": {}}]}


@pytest.mark.parametrize("mode", ["", "auto", "none"])
def test_allowed_names_are_reported_where_google_would_refuse_them(mode):
    settings = {"functions": FUNCTIONS, "calling_mode": mode, "allowed_functions": ["f"]}
    assert body(**settings).get("toolConfig") == ({"functionCallingConfig": {"mode": mode.upper()}} if mode else None)
    assert ADAPTER.unplaced(Settings(**settings)) == ["allowed_functions"]


@pytest.mark.parametrize(("model", "is_asked"), [("gemini-2.5-pro", False), ("gemini-4-neon", True), ("new", True)])
def test_older_models_are_not_asked_to_mix_tools(model, is_asked):
    assert ("toolConfig" in body(model=model, functions=FUNCTIONS, tools=[SEARCH])) == is_asked


def test_what_has_no_place_is_named_and_not_sent():
    tools = [
        {"type": "retrieval"},
        SEARCH | {"search_types": ["enterprise_web_search"]},
        {"type": "mcp_server", "url": "u", "secret": "gone", "allowed_tools": [{"tools": ["a"]}]},
    ]
    settings = {"tools": tools, "response_modalities": ["video"], "store": False, "agent": "a", "mock_rounds": 1}
    assert body(**settings) == {"tools": [{"mcpServers": [{"streamableHttpTransport": {"url": "u"}}]}]}
    assert ADAPTER.unplaced(Settings(**settings)) == [
        *("tools.retrieval", "tools.google_search.enterprise_web_search", "tools.mcp_server.allowed_tools"),
        *("response_modalities.video", "store", "agent"),
    ]


def test_parallel_calls_are_one_turn_and_their_results_the_next_in_call_order():
    results = prompt_content("Go on", results=[Result(1, "b", "", {"n": 2}), Result(0, "a", "", {"n": 1})])
    contents = body(model_turn(call("a") | SIGNED, call("b"), answered={0, 1}), Message("user", results))["contents"]
    responses = [{"functionResponse": {"name": name, "response": {"n": n}}} for name, n in (("a", 1), ("b", 2))]
    assert contents == [
        {"role": "model", "parts": [call("a") | SIGNED, call("b")]},
        {"role": "user", "parts": [*responses, {"text": "Go on"}]},
    ]


@pytest.mark.parametrize(
    ("parts", "answered", "sent"),
    [
        ([call("a") | SIGNED, call("b")], {0}, [call("a") | SIGNED]),
        ([call("a") | SIGNED, call("b"), call("c")], {1, 2}, [call("b") | PLACEHOLDER, call("c")]),
        ([call("a") | SIGNED, call("b") | SIGNED], {1}, [call("b") | SIGNED]),
        ([call("a"), call("b")], {1}, [call("b")]),
        (["Wait", call("a") | SIGNED], set(), [{"text": "Wait"}]),
        ([{"text": "Hm", "thought": True}, call("a") | SIGNED], set(), None),
    ],
)
def test_calls_without_a_result_are_left_out(parts, answered, sent):
    turn = model_turn(*parts, answered=answered)
    before = copy.deepcopy(turn)
    assert body(turn).get("contents") == (sent and [{"role": "model", "parts": sent}])
    assert turn == before


def test_a_turn_of_the_other_protocol_keeps_its_text_and_calls():
    steps = [
        {"type": "thought", "signature": "QUJD"},
        {"type": "model_output", "content": [{"type": "text", "text": "Wait"}]},
        *({"type": "function_call", "id": name, "name": name, "arguments": {}} for name in "abc"),
    ]
    turn = Message("model", {"steps": steps}, protocol="interactions", answered_calls=frozenset({1, 2}))
    second, third = ({"functionCall": {"id": name, "name": name, "args": {}}} for name in "bc")
    assert body(turn)["contents"][0]["parts"] == [{"text": "Wait"}, second | PLACEHOLDER, third]


def test_an_uploaded_file_goes_as_a_link_with_its_options():
    options, small = FileOptions(fps=2).part_fields(), inline_part("small", "image/png")
    prompt = prompt_content("", [inline_part("big", "video/mp4") | options, small])
    request = ADAPTER.build_request(Settings(), [Message("user", prompt)])
    linked = ADAPTER.with_links(request, {"big": "files/1"})
    assert linked.body["contents"][0]["parts"] == [linked_part("files/1", "video/mp4") | options, small]
    assert len(list(ADAPTER.media_in(request.body))) == 2
