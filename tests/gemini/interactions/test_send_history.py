from dataclasses import replace

import pytest

from playground.gemini.generate.history import PLACEHOLDER_SIGNATURE
from playground.gemini.prompts import Result, inline_part
from playground.gemini.protocols import ADAPTERS
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from tests.support.interactions import INTERACTIONS, call, folded, model, output, streamed, text, user

THOUGHT = {"type": "thought", "signature": "c2ln", "summary": [text("Hm")]}
SEARCH = {"type": "google_search_call", "id": "s", "signature": "c2ln", "novel": 1}
IMAGE = {"type": "image", "mime_type": "image/png", "data": {"attachment": "7"}}
CALLS = model(THOUGHT, SEARCH, call("a", x=1), call("b", x=2), stored_id="v1_a", answered_calls=frozenset({0, 1}))
RESULTS = [Result(0, "add", "a", {"sum": 1}), Result(1, "add", "b", {"error": "No"})]
RESULT_STEPS = [
    {"type": "function_result", "call_id": "a", "name": "add", "result": {"sum": 1}},
    {"type": "function_result", "call_id": "b", "name": "add", "result": {"error": "No"}, "is_error": True},
]


def asked(words):
    return {"type": "user_input", "content": [text(words)]}


def request_for(*history, **settings):
    return INTERACTIONS.build_request(Settings(**settings), history)


def test_a_stored_turn_is_built_on_with_the_whole_history_in_reserve():
    request = request_for(user("Add"), CALLS, user(results=RESULTS), system_instruction="Be brief")
    steps = [asked("Add"), THOUGHT, SEARCH, call("a", x=1), call("b", x=2), *RESULT_STEPS]
    assert request.replay.body["input"] == steps
    assert "previous_interaction_id" not in request.replay.body
    assert request.body == request.replay.body | {"previous_interaction_id": "v1_a", "input": RESULT_STEPS}


@pytest.mark.parametrize(
    ("changes", "settings"),
    [
        ({"stored_id": ""}, {}),
        ({"keeps_signatures": False}, {}),
        ({"answered_calls": frozenset({0})}, {}),
        ({}, {"store": False}),
        ({}, {"extra": {"store": False}}),
        ({}, {"extra": {"previous_interaction_id": None}}),
    ],
)
def test_otherwise_the_whole_history_is_sent(changes, settings):
    request = request_for(user("Add"), replace(CALLS, **changes), user(results=RESULTS[:1]), **settings)
    assert (request.replay, request.body["input"][0]) == (None, asked("Add"))
    assert "previous_interaction_id" not in request.body


def test_unanswered_calls_and_turns_without_an_answer_are_left_out():
    history = [user("A"), model(THOUGHT, call("a")), user("B"), model(THOUGHT, stored_id="v1_a"), user("C")]
    assert request_for(*history).body["input"] == [asked("A"), asked("B"), asked("C")]
    steps = request_for(replace(CALLS, answered_calls=frozenset({1})), user(results=RESULTS[1:])).body["input"]
    assert steps == [THOUGHT, SEARCH, call("b", x=2), RESULT_STEPS[1]]


def test_without_signatures_nothing_signed_is_sent():
    steps = request_for(replace(CALLS, keeps_signatures=False), user(results=RESULTS)).body["input"]
    placeholder = {"signature": PLACEHOLDER_SIGNATURE}
    assert steps == [call("a", x=1) | placeholder, call("b", x=2) | placeholder, *RESULT_STEPS]


def test_what_an_upstream_would_refuse_of_its_own_turn_is_not_sent_back():
    broken = {"type": "arguments_delta", "arguments": "{"}
    fold = folded(
        *streamed(0, "thought"), *streamed(1, output("A"), {"type": "scent"}), *streamed(2, call("a"), broken)
    )
    message = Message("model", fold.content(), protocol="interactions", answered_calls=frozenset({0}))
    assert request_for(message).body["input"] == [output("A"), call("a")]


def test_a_generate_content_turn_keeps_its_text_files_code_and_calls():
    parts = [{"text": "Hm", "thought": True}, {"text": "Look", "thoughtSignature": "c2ln"}, inline_part(7, "image/png")]
    parts += [{"executableCode": {"language": "PYTHON", "code": "'```'"}}]
    parts += [{"functionCall": {"name": "add", "args": {"x": x}}} for x in range(3)]
    turn = Message("model", {"candidates": [{"content": {"parts": parts}}]}, answered_calls=frozenset({0, 2}))
    results = [Result(2, "add", "", {"sum": 2}, [inline_part(7, "image/png")]), Result(0, "add", "", {"sum": 0})]
    history = [user("A"), turn, user(results=results)]
    _, said, first, second, result_of_second, result_of_first = steps = request_for(*history).body["input"]
    assert said == output("Look", IMAGE, "\n````python\n'```'\n````\n")
    assert [first["arguments"], second["arguments"], first["signature"]] == [{"x": 0}, {"x": 2}, PLACEHOLDER_SIGNATURE]
    assert first["id"] == result_of_first["call_id"] != result_of_second["call_id"] == second["id"]
    assert result_of_second["result"] == [text('{"sum": 2}'), IMAGE]
    assert request_for(*history, model(output("B")), user("C")).body["input"][:6] == steps


def test_generate_content_takes_the_text_files_code_and_calls_of_an_interaction():
    code = {"type": "code_execution_call", "arguments": {"language": "python", "code": "1"}}
    ran = {"type": "code_execution_result", "result": "1"}
    turn = model(THOUGHT, SEARCH, output("Look", IMAGE), code, ran, call("a", x=1), answered_calls=frozenset({0}))
    contents = ADAPTERS["generate"].build_request(Settings(), [turn, user(results=RESULTS[:1])]).body["contents"]
    assert contents[0]["parts"] == [
        {"text": "Look"},
        inline_part(7, "image/png"),
        {"executableCode": {"language": "PYTHON", "code": "1"}},
        {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "1"}},
        {"functionCall": {"id": "a", "name": "add", "args": {"x": 1}}, "thoughtSignature": PLACEHOLDER_SIGNATURE},
    ]
    assert contents[1]["parts"][0]["functionResponse"]["id"] == "a"
