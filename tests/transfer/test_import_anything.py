"""AI Studio prompts and OpenAI-style messages with seeded damage."""

import json
from random import Random

import pytest

from playground.conversations.models import Conversation
from playground.transfer.detection import documents_in
from playground.transfer.document import UnreadableError
from tests.support.imports import PNG, call, model, next_contents, send, studio, user

ODD_VALUES = [None, True, 0, -1, 1.5, 10**400, "", "x", "\0\ud800", "user", "model", "tool", "text", "data:,"]
ODD_VALUES += [[], {}, [None], [[]], [{}], {"text": {}}, {"type": []}]
SCHEMA = {"type": "object", "properties": {"x": {"type": "integer"}}}
STUDIO = studio(
    user("One"),
    {"role": "user", "inlineImage": {"mimeType": "image/png", "data": PNG}},
    {"role": "user", "driveDocument": {"id": "d"}},
    model("Plan", isThought=True, parts=[{"text": "Plan", "thought": True}]),
    model("Hi", finishReason="STOP", tokenCount=3, parts=[{"text": "Hi", "thoughtSignature": "QUJD"}]),
    pending="Next",
    temperature=1,
    thinkingBudget=-1,
    thinkingLevel="THINKING_HIGH",
    safetySettings=[{"category": "HARM_CATEGORY_HARASSMENT", "threshold": "OFF"}],
    responseMimeType="application/json",
    responseSchema=SCHEMA,
    enableSearchAsATool=True,
)
PICTURE = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}}
OPENAI = {
    "model": "gpt-4o",
    "messages": [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "Hi"}, PICTURE]},
        {"role": "assistant", "content": None, "tool_calls": [call("c", "f", '{"x": 1}')]},
        {"role": "tool", "tool_call_id": "c", "content": "2"},
        {"role": "assistant", "content": "Hello"},
    ],
    **{"temperature": 0, "max_tokens": 9, "stop": ["END"], "reasoning_effort": "low"},
    "tools": [{"type": "function", "function": {"name": "f", "parameters": SCHEMA}}],
    "tool_choice": {"type": "function", "function": {"name": "f"}},
    "response_format": {"type": "json_schema", "json_schema": {"name": "r", "schema": SCHEMA}},
}
each_format = pytest.mark.parametrize("original", [STUDIO, OPENAI], ids=["studio", "openai"])


def spoiled(value, chance):
    if chance.random() < 0.04:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {name: spoiled(item, chance) for name, item in value.items() if chance.random() > 0.02}
    return [spoiled(item, chance) for item in value] if isinstance(value, list) else value


@each_format
def test_any_value_in_any_place_is_read_or_explained(original):
    causes = []
    for seed in range(600):
        try:
            assert documents_in(json.dumps(spoiled(original, Random(seed)))), seed
        except UnreadableError as error:
            causes.append(error.cause)
    assert all(causes)
    assert 0 < len(causes) < 500


@each_format
def test_whatever_is_imported_opens_and_can_be_continued(client, owner, original):
    client.force_login(owner)
    for seed in range(15):
        assert send(client, spoiled(original, Random(seed))).status_code in (200, 422), seed
    histories = [next_contents(each) for each in Conversation.objects.filter(thread__turns__isnull=False).distinct()]
    assert len(histories) > 5
    assert all(content["parts"] for history in histories for content in history)
