import base64
import json

import pytest

from tests.support.files import image
from tests.support.workbench import feedback

SCHEMA = {
    "$schema": "https://json-schema.org/draft/2020-12/schema",
    "type": "object",
    "properties": {"reasoning": {"type": "string"}, "answer": {"const": 1}},
    "additionalProperties": False,
}


def test_what_is_unset_is_not_sent(bench, upstream):
    upstream.say("Hi")
    bench.ask("Hello")
    [asked] = upstream.asked
    assert asked.path == "/v1beta/models/gemini-3.5-flash:streamGenerateContent?alt=sse"
    assert asked.body == {"contents": [{"role": "user", "parts": [{"text": "Hello"}]}]}
    assert asked.headers["x-goog-api-key"] == "a-key-for-the-fake-upstream"
    assert "Authorization" not in asked.headers


def test_every_control_reaches_the_request(bench, upstream):
    upstream.answer({"candidates": [{"content": {"parts": [{"text": "{}"}]}, "finishReason": "STOP"}]})
    picture = image()
    reply = bench.ask(
        "  Look\r\nhere ",
        attachments=[bench.upload("photo.jpg", picture)],
        stream="",
        system_instruction="Be brief.",
        temperature="0.5",
        top_p="0.9",
        top_k="40",
        max_output_tokens="2,048",
        stop_sequences="END\r\n\\n\\nQ:\r\n",
        candidate_count="2",
        seed="-7",
        presence_penalty="-1",
        frequency_penalty="1.5",
        response_logprobs="on",
        logprobs="3",
        media_resolution="low",
        civic_answers="on",
        thinking_level="low",
        include_thoughts="on",
        schema='{"type": "OBJECT"}',
        schema_dialect="openapi",
        safety_harassment="block_only_high",
        service_tier="flex",
        extra='{"labels": {"team": "a"}, "generation_config": {"newField": 1}}',
    )
    assert reply.status == "complete"
    assert upstream.asked[0].path.endswith(":generateContent")
    inline = {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(picture).decode()}}
    assert upstream.last_body == {
        "systemInstruction": {"parts": [{"text": "Be brief."}]},
        "contents": [{"role": "user", "parts": [inline, {"text": "  Look\nhere "}]}],
        "generationConfig": {
            "temperature": 0.5,
            "topP": 0.9,
            "topK": 40,
            "maxOutputTokens": 2048,
            "stopSequences": ["END", "\n\nQ:"],
            "candidateCount": 2,
            "seed": -7,
            "presencePenalty": -1,
            "frequencyPenalty": 1.5,
            "responseLogprobs": True,
            "logprobs": 3,
            "mediaResolution": "MEDIA_RESOLUTION_LOW",
            "enableEnhancedCivicAnswers": True,
            "thinkingConfig": {"thinkingLevel": "LOW", "includeThoughts": True},
            "responseMimeType": "application/json",
            "responseSchema": {"type": "OBJECT"},
            "newField": 1,
        },
        "safetySettings": [{"category": "HARM_CATEGORY_HARASSMENT", "threshold": "BLOCK_ONLY_HIGH"}],
        "serviceTier": "flex",
        "labels": {"team": "a"},
    }


def test_zero_is_kept_in_the_request_the_form_and_the_details(bench, upstream):
    upstream.say("Hi")
    reply = bench.ask("Hello", temperature="0", seed="0", thinking_budget="0")
    assert upstream.last_body["generationConfig"] == {
        "temperature": 0,
        "seed": 0,
        "thinkingConfig": {"thinkingBudget": 0},
    }
    page, details = bench.page(), bench.page(f"/runs/{reply.id}/details/")
    for name, label in {"temperature": "Temperature", "seed": "Seed", "thinking_budget": "Thinking budget"}.items():
        assert f'name="{name}" value="0"' in page
        assert f"<dt>{label}</dt>" in details


def test_a_schema_is_sent_unchanged_and_in_order_and_ignored_keywords_are_pointed_out(bench, upstream):
    assert "const" in feedback(bench.post("/draft/", schema=json.dumps(SCHEMA)), "schema")
    upstream.say('{"reasoning": 5, "answer": 1}')
    reply = bench.ask("Go", schema=json.dumps(SCHEMA))
    assert json.dumps(upstream.last_body["generationConfig"]["responseJsonSchema"]) == json.dumps(SCHEMA)
    assert "reasoning: expected a string" in reply.text


def test_plain_text_keeps_the_schema_out_of_the_request(bench, upstream):
    upstream.say("Hi")
    bench.ask("Go", schema=json.dumps(SCHEMA), response_type="text/plain")
    assert upstream.last_body["generationConfig"] == {"responseMimeType": "text/plain"}


@pytest.mark.parametrize("typed", ["0,7", " 0.7 ", ".7", "０．７", "0。7"])
def test_a_temperature_reads_the_same_however_it_is_typed(bench, upstream, typed):
    upstream.say("Hi")
    bench.ask("Hello", temperature=typed, model=" models/gemini-3.5-flash ")
    assert upstream.last_body["generationConfig"] == {"temperature": 0.7}
    assert upstream.asked[0].path.startswith("/v1beta/models/gemini-3.5-flash:")


def test_a_model_id_is_one_path_segment(bench, upstream):
    upstream.say("Hi")
    bench.ask("Hello", model="../files?x=#")
    assert upstream.asked[0].path == "/v1beta/models/..%2Ffiles%3Fx%3D%23:streamGenerateContent?alt=sse"


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("temperature", "2.1", "from 0 to 2"),
        ("temperature", "nan", "from 0 to 2"),
        ("max_output_tokens", "1.000", "whole number"),
        ("stop_sequences", "a\nb\nc\nd\ne\nf", "at most 5"),
        ("model", " ", "Choose a model"),
        ("connection", "", "Choose a connection"),
        ("schema", '{\n "type": "object",\n}', "ine 2"),
        ("extra", "[]", "object"),
        ("extra", '{"contents": []}', "history"),
        ("extra", '{"tools": [{"mcpServers": [{"headers": {"a": "b"}}]}]}', "no secrets"),
        ("extra", '{"generationConfig": {"responseSchema": {}, "response_json_schema": {}}}', "Keep one"),
        ("system_instruction", "x" * 2_000_001, "limit is 2,000,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_an_error_beside_its_field_and_sends_nothing(bench, upstream, name, value, message):
    assert message in bench.refusal("Hello", name, **{name: value})
    assert upstream.asked == []


def test_an_empty_prompt_is_refused(bench):
    assert "Type a prompt" in bench.refusal(" \n", "prompt")


@pytest.mark.parametrize(
    ("model", "name", "value", "note"),
    [
        ("gemini-3.8-flash", "thinking_level", "minimal", "refuses this level. It has: low, medium, high"),
        ("gemini-3.8-flash", "temperature", "1", "gemini-3.8-flash ignores this"),
        ("gemini-3.5-flash", "candidate_count", "2", "refuses more than one"),
        ("gemini-3.5-flash", "presence_penalty", "0", "refuses this"),
        ("gemini-2.5-pro", "thinking_budget", "0", "cannot stop thinking"),
    ],
)
def test_model_facts_advise_before_sending_and_never_forbid(bench, upstream, model, name, value, note):
    assert note in feedback(bench.post("/draft/", model=model, **{name: value}), name)
    upstream.say("Hi")
    assert bench.ask("Hello", model=model, **{name: value}).status == "complete"


def test_a_url_is_passed_on_and_not_fetched(bench, upstream):
    chip = bench.http.post("/files/url/", data={"uri": "https://www.youtube.com/watch?v=abc"}).raise_for_status().text
    upstream.say("A video")
    bench.ask("What is this?", attachments=[chip.split('name="attachments" value="')[1][:36]])
    assert upstream.last_body["contents"][0]["parts"][0]["fileData"]["fileUri"] == "https://www.youtube.com/watch?v=abc"
