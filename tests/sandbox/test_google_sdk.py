"""Google's own SDK is the judge of whether the sandbox speaks the protocol."""

from typing import Literal

import pytest
from google import genai
from google.genai import errors, types
from pydantic import BaseModel

from playground.sandbox import scripted_text

MODEL = "gemini-3.5-flash"
PROMPT = "Hello [sandbox: rate=0]"


@pytest.fixture(params=["v1beta", "v1"])
async def sdk(api, request):
    options = types.HttpOptions(base_url=api.url, api_version=request.param)
    async with genai.Client(vertexai=False, api_key=api.key, http_options=options).aio as client:
        yield client


class Ticket(BaseModel):
    customer: str
    priority: Literal["low", "high"]
    tags: list[str]
    refund: float | None


async def test_sdk_reads_the_same_reply_whole_and_streamed(sdk):
    config = {"seed": 1, "thinking_config": {"include_thoughts": True, "thinking_level": "high"}}
    whole = await sdk.models.generate_content(model=MODEL, contents=PROMPT, config=config)
    stream = await sdk.models.generate_content_stream(model=MODEL, contents=PROMPT, config=config)
    chunks = [chunk async for chunk in stream]

    assert "".join(chunk.text or "" for chunk in chunks) == whole.text
    assert whole.text.startswith("*Simulated reply")
    assert whole.model_version == f"{MODEL}-simulated"
    assert whole.parts[0].thought
    assert chunks[-1].candidates[0].finish_reason == types.FinishReason.STOP
    assert chunks[-1].usage_metadata == whole.usage_metadata


@pytest.mark.parametrize("schema", [{"response_schema": Ticket}, {"response_json_schema": Ticket.model_json_schema()}])
async def test_sdk_gets_structured_output(sdk, schema):
    config = {"response_mime_type": "application/json", **schema}
    response = await sdk.models.generate_content(model=MODEL, contents=f"Priority high. {PROMPT}", config=config)

    assert Ticket.model_validate_json(response.text).priority == "high"


async def test_sdk_completes_a_function_call_and_chats_on(sdk):
    cities = []

    def get_weather(city: str) -> dict:
        """The weather in a city."""
        cities.append(city)
        return {"sky": "drizzle"}

    chat = sdk.chats.create(model=MODEL, config={"tools": [get_weather]})
    first = await chat.send_message("What is the weather in Berlin? [sandbox: rate=0]")
    second = await chat.send_message("And in Madrid? [sandbox: rate=0]")

    assert cities == ["Berlin", "Madrid"]
    assert "drizzle" in first.text
    assert "drizzle" in second.text


async def test_sdk_follows_continuation_tokens(sdk):
    response = await sdk.models.generate_content(
        model="gemini-4-neon",
        contents="[sandbox: rate=0 chunks=30 seed=4 continue=3]",
        config={"automatic_continuation": True},
    )

    assert response.text == scripted_text(4, 30)


async def test_sdk_counts_the_tokens_that_a_reply_reports(sdk):
    counted = await sdk.models.count_tokens(model=MODEL, contents=PROMPT)
    response = await sdk.models.generate_content(model=MODEL, contents=PROMPT)

    assert counted.total_tokens == response.usage_metadata.prompt_token_count > 0


async def test_sdk_pages_through_the_models(sdk):
    pager = await sdk.models.list(config={"page_size": 4})
    assert len(pager.page) == 4
    models = [model async for model in pager]

    assert len({model.name for model in models}) == len(models) == 22
    assert all("simulated" in model.display_name for model in models)
    assert await sdk.models.get(model=MODEL) == models[0]


async def test_sdk_raises_errors_before_and_during_a_stream(sdk):
    with pytest.raises(errors.ClientError, match="404 NOT_FOUND"):
        await sdk.models.generate_content(model="gemini-3.6-flahs", contents=PROMPT)
    stream = await sdk.models.generate_content_stream(model=MODEL, contents="[sandbox: rate=0 error_after=2]")
    with pytest.raises(errors.ServerError, match="503 UNAVAILABLE"):
        _ = [chunk async for chunk in stream]
