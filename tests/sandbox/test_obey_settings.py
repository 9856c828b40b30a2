import base64
import io
import json

import pytest
from PIL import Image

from playground.sandbox import scripted_text

NO_THINKING = {"thinkingBudget": 0}


async def test_a_seed_fixes_the_reply_and_otherwise_it_varies(api):
    async def reply(**options):
        return (await api.ask(**options)).text

    assert await reply(seed=0) == await reply(seed=0)
    assert await reply(seed=0) != await reply(seed=1)
    assert await reply(seed=0) != await reply(seed=0, model="gemini-4-neon")
    assert len({await reply() for _ in range(5)}) > 1


@pytest.mark.parametrize("stream", [True, False])
async def test_the_output_limit_cuts_the_reply(api, stream):
    whole = await api.ask(seed=1, thinkingConfig=NO_THINKING)
    cut = await api.ask(seed=1, thinkingConfig=NO_THINKING, maxOutputTokens=12, stream=stream)

    assert cut.candidate["finishReason"] == "MAX_TOKENS"
    assert cut.usage["candidatesTokenCount"] == 12
    assert cut.text == whole.text[:48]


@pytest.mark.parametrize("stream", [True, False])
async def test_thinking_can_use_up_the_output_limit(api, stream):
    answer = await api.ask(maxOutputTokens=20, stream=stream)

    assert (answer.text, answer.candidate["finishReason"]) == ("", "MAX_TOKENS")
    assert answer.usage["thoughtsTokenCount"] == 20
    assert "candidatesTokenCount" not in answer.usage


async def test_the_earliest_stop_sequence_ends_the_reply(api):
    answer = await api.ask(stopSequences=["model", "from the sandbox"])

    assert (answer.text, answer.candidate["finishReason"]) == ("*Simulated reply ", "STOP")


async def test_older_models_give_several_candidates(api):
    answer = await api.ask(model="gemini-2.5-flash", candidateCount=3, seed=1, stream=False)
    candidates = answer.last["candidates"]

    assert [candidate["index"] for candidate in candidates] == [0, 1, 2]
    assert len({candidate["content"]["parts"][0]["text"] for candidate in candidates}) == 3


async def test_thinking_follows_its_level_and_budget(api):
    async def thought_tokens(**thinking):
        return (await api.ask(thinkingConfig=thinking)).usage.get("thoughtsTokenCount", 0)

    assert await thought_tokens(thinkingLevel="minimal") == await thought_tokens(thinkingBudget=0) == 0
    assert 0 < await thought_tokens(thinkingLevel="low") < await thought_tokens(thinkingLevel="HIGH")
    assert await thought_tokens(thinkingBudget=30) == 30


async def test_thoughts_show_only_when_asked_for(api):
    hidden, shown = await api.ask(seed=1), await api.ask(seed=1, thinkingConfig={"includeThoughts": True})

    assert not any(part.get("thought") for part in hidden.parts)
    assert shown.parts[0]["thought"] is True
    assert (shown.text, shown.usage) == (hidden.text, hidden.usage)


async def test_the_signature_is_on_the_last_part(api):
    streamed, whole, old = await api.ask(), await api.ask(stream=False), await api.ask(model="gemini-2.5-pro")

    assert [part["text"] for part in streamed.parts if "thoughtSignature" in part] == [""]
    assert whole.parts[-1].keys() == {"text", "thoughtSignature"}
    assert "thoughtSignature" not in old.raw


async def test_usage_is_a_running_total(api):
    answer = await api.ask(extra={"serviceTier": "flex"})
    usages = [event["usageMetadata"] for event in answer.events]
    counts = [usage["candidatesTokenCount"] for usage in usages]

    assert counts == sorted(counts)
    assert counts[0] < counts[-1]
    for usage in usages:
        parts = usage["promptTokenCount"] + usage["candidatesTokenCount"] + usage["thoughtsTokenCount"]
        assert (usage["totalTokenCount"], usage["serviceTier"]) == (parts, "flex")


async def test_enum_output_is_a_bare_member(api):
    schema = {"type": "STRING", "enum": ["cat", "dog"]}

    assert (await api.ask("A dog", responseMimeType="text/x.enum", responseSchema=schema)).text == "dog"


async def test_json_output_needs_no_schema(api):
    answer = await api.ask(responseMimeType="application/json")

    assert "simulated" in json.loads(answer.text)["answer"].lower()


async def test_snake_case_means_the_same_as_camel_case(api):
    snake = await api.ask(seed=1, max_output_tokens=9, thinking_config={"thinking_budget": 0})

    assert snake.text == (await api.ask(seed=1, maxOutputTokens=9, thinkingConfig=NO_THINKING)).text


async def test_an_image_is_described_truthfully(api):
    file = io.BytesIO()
    Image.new("RGB", (64, 48)).save(file, "PNG")
    image = {"inlineData": {"mimeType": "image/png", "data": base64.b64encode(file.getvalue()).decode()}}
    answer = await api.send({"contents": [{"parts": [image, {"text": "Describe it in detail. [sandbox: rate=0]"}]}]})

    assert f"**image/png**, {file.tell()} bytes, 64 × 48 pixels" in answer.text
    assert "backoff" not in answer.text
    assert {"modality": "IMAGE", "tokenCount": 258} in answer.usage["promptTokensDetails"]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Write a detailed guide", ["\n# ", "|---|", "```python", "$$"]),
        ("写一份详细指南", ["模拟", "\n# ", "|---|", "```python", "$$"]),
        ("Show a table", ["|---|"]),
        ("A puzzle: how long until all sit at the table?", ["The pen costs"]),
        ("你好", ["模拟", "> 你好"]),
        ("<b>*hi*</b> \ud800", ["> \\<b\\>\\*hi\\*\\</b\\> \ud800"]),
    ],
)
async def test_the_reply_follows_the_prompt(api, prompt, expected):
    text = (await api.ask(prompt)).text

    assert [piece for piece in expected if piece not in text] == []


@pytest.mark.parametrize(("stream", "limit"), [(True, 65_536), (False, 32_768)])
async def test_a_long_answer_continues_by_its_token(api, stream, limit):
    options = {"directive": "chunks=70 size=4001 seed=2", "model": "gemini-4-carbon", "stream": stream}
    answers = [await api.ask(**options)]
    while answers[-1].candidate["finishReason"] == "CONTINUATION":
        token = answers[-1].candidate["continuationToken"]
        answers.append(await api.ask(**options, extra={"continuationToken": token}))

    assert answers[0].usage["candidatesTokenCount"] + answers[0].usage["thoughtsTokenCount"] == limit
    assert "".join(answer.text for answer in answers) == scripted_text(2, 70, 4001)


async def test_a_checkpoint_resumes_just_after_its_chunk(api):
    options = {"directive": "chunks=40 size=4000 seed=2", "model": "gemini-4-neon"}
    first = await api.ask(**options)
    tokens = [event["candidates"][0].get("continuationToken") for event in first.events]
    index, token = next((index, token) for index, token in enumerate(tokens) if token)
    resumed = await api.ask(**options, extra={"continuationToken": token})

    assert resumed.chunks == first.chunks[index + 1 :] != []


async def test_continuing_after_the_limit_needs_a_higher_limit(api):
    options = {"model": "gemini-4-neon", "thinkingConfig": NO_THINKING}
    first = await api.ask(**options, maxOutputTokens=10)
    extra = {"continuationToken": first.candidate["continuationToken"]}
    rest = await api.ask(**options, maxOutputTokens=5000, extra=extra)

    assert (await api.ask(**options, maxOutputTokens=10, extra=extra)).status == 400
    assert (await api.ask("Another prompt", **options, extra=extra)).status == 400
    assert (first.text + rest.text).startswith("*Simulated reply from the sandbox. No model wrote this.*")
    assert rest.candidate["finishReason"] == "STOP"
