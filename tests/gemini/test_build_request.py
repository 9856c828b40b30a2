import base64
import copy
import json

import pytest

from playground.gemini.generate.history import PLACEHOLDER_SIGNATURE
from playground.gemini.media import decode_data, encode_body, reference_to
from playground.gemini.prompts import inline_part, prompt_content
from playground.gemini.seam import Message, Output, UnsendableError
from playground.gemini.settings import ENUM_TYPE, JSON_TYPE, PLAIN_TYPE, Settings
from tests.support.recordings import ADAPTER, folded
from tests.support.upstream import chunk

PROMPT = Message("user", prompt_content("Hi"))
SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "properties": {"reasoning": {"const": None}, "answer": {"enum": [], "description": ""}},
    "additionalProperties": False,
}
ENUM = {"type": "STRING", "enum": ["yes", "no"]}
SIGNED = {"thoughtSignature": "QUJD"}
THOUGHT = {"text": "Hm", "thought": True}


def build(*history, **settings):
    stored = json.loads(json.dumps(Settings(**settings).to_json()))
    return ADAPTER.build_request(Settings(**stored), history or [PROMPT])


def sent_back(*parts, keeps_signatures=True):
    stored = json.loads(json.dumps(folded(*map(chunk, parts)).content()))
    turn = Message("model", stored, keeps_signatures, answered_calls=frozenset({0, 1}))
    return build(PROMPT, turn, PROMPT).body["contents"][1:-1]


def call(x):
    return {"functionCall": {"name": "f", "args": {"x": x}}}


def test_unset_is_not_sent():
    assert build().body == {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]}


def test_zero_and_false_are_saved_and_sent():
    config = build(temperature=0.0, seed=0, thinking_budget=0, include_thoughts=False).body["generationConfig"]
    assert config == {"temperature": 0, "seed": 0, "thinkingConfig": {"thinkingBudget": 0, "includeThoughts": False}}


def test_a_model_id_is_one_path_segment():
    assert build(model="../a b?c#d", stream=False).path == "models/..%2Fa%20b%3Fc%23d:generateContent"


def test_a_schema_goes_unchanged_and_in_order():
    assert json.dumps(build(schema=SCHEMA).body["generationConfig"]["responseJsonSchema"]) == json.dumps(SCHEMA)


@pytest.mark.parametrize(
    ("settings", "output"),
    [
        ({"schema": SCHEMA}, Output("json", SCHEMA)),
        ({"schema": SCHEMA, "response_type": PLAIN_TYPE}, Output()),
        ({"response_type": JSON_TYPE}, Output("json")),
        (
            {"schema": ENUM, "schema_dialect": "openapi", "response_type": ENUM_TYPE},
            Output("enum", ENUM, "openapi"),
        ),
        (
            {"extra": {"generation_config": {"response_mime_type": JSON_TYPE, "response_schema": SCHEMA}}},
            Output("json", SCHEMA, "openapi"),
        ),
    ],
)
def test_the_expected_output_is_that_of_the_merged_body(settings, output):
    assert build(**settings).output == output


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        ({"contents": None}, "history-in-extra"),
        ({"Contents_": []}, "history-in-extra"),
        ({"generationConfig": {"response_schema": {}}}, "two-schemas"),
    ],
)
def test_extra_json_cannot_make_an_impossible_request(extra, reason):
    with pytest.raises(UnsendableError, match=reason):
        build(schema=SCHEMA, extra=extra)


@pytest.mark.parametrize(
    "parts",
    [
        [call(1) | SIGNED],
        [call(1) | SIGNED, call(2)],
        [{"text": "a"}, {"text": ""} | SIGNED],
        [THOUGHT, {"text": "a"}, {"text": "b"} | SIGNED, {"text": "c"} | SIGNED, {"text": "d"}],
    ],
)
def test_a_signature_goes_back_in_the_part_that_it_came_in(parts):
    assert sent_back(*parts) == [{"role": "model", "parts": parts}]


def test_unsigned_text_goes_back_joined():
    assert sent_back(THOUGHT, THOUGHT, "a", "", "b")[0]["parts"] == [THOUGHT | {"text": "HmHm"}, {"text": "ab"}]


@pytest.mark.parametrize("parts", [[], [""], [THOUGHT], [{"text": ""} | SIGNED]])
def test_a_turn_with_no_answer_is_left_out(parts):
    assert sent_back(*parts) == []


def test_without_signatures_only_the_first_call_has_a_placeholder():
    [turn] = sent_back({"text": "a"} | SIGNED, call(1) | SIGNED, call(2), {"text": ""} | SIGNED, keeps_signatures=False)
    assert turn["parts"] == [{"text": "a"}, call(1) | {"thoughtSignature": PLACEHOLDER_SIGNATURE}, call(2)]


def test_history_goes_on_from_the_first_candidate_that_answered():
    content = folded(chunk(finish="SAFETY"), chunk("b", index=1), chunk("c", index=2)).content()
    assert build(Message("model", content)).body["contents"] == [{"role": "model", "parts": [{"text": "b"}]}]


def test_encoding_puts_bytes_in_place_of_our_references_only():
    files = {"large": bytes(range(256)) * 7001, "small": b"\xff"}
    text, lookalike = '東京 \0 \ud800 {"attachment":"small"}', {"data": reference_to("small")}
    prompt = prompt_content(text, [inline_part(name, "image/png") for name in ("large", "small", "large")])
    body = build(Message("user", prompt), extra={"new": lookalike, "candidates": [{}]}).body
    before = copy.deepcopy(body)

    sent = json.loads(encode_body(body, (holder for holder, _ in ADAPTER.media_in(body)), files.__getitem__))

    *media, last = sent["contents"][0]["parts"]
    expected = [base64.b64encode(files[name]).decode() for name in ("large", "small", "large")]
    assert [part["inlineData"]["data"] for part in media] == expected
    assert (last, sent["new"], body) == ({"text": text}, lookalike, before)


@pytest.mark.parametrize("data", ["+/8=", "+/8", "-_8=", "-_8", "+/\r\n8=\n"])
def test_base64_is_read_in_any_usual_spelling(data):
    assert decode_data({"data": data}) == b"\xfb\xff"


@pytest.mark.parametrize("data", [None, 1, {}, "A", "東京", "<not base64!>"])
def test_what_is_not_base64_gives_no_bytes(data):
    assert decode_data({"data": data}) == b""
