"""Google's own SDK is the judge of whether the sandbox speaks Interactions."""

import base64
import io
import json

import pytest
from google import genai
from google.genai import types
from PIL import Image

from playground.sandbox import scripted_text

MODEL = "gemini-3.5-flash"
AGENT = "deep-research-preview-04-2026"
FAST = " [sandbox: rate=0]"
CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
FUNCTIONS = [{"type": "function", "name": name, "parameters": CITY} for name in ("get_weather", "get_time")]


@pytest.fixture
async def sdk(api):
    options = types.HttpOptions(base_url=api.url)
    async with genai.Client(vertexai=False, api_key=api.key, http_options=options).aio as client:
        yield client.interactions


def known(value):
    """The SDK turns what it cannot read into an Unknown… object, in place of raising."""
    assert "Unknown" not in repr(value)
    return value


async def read(stream):
    return known([event async for event in await stream])


def deltas(events, kind):
    return [event.delta for event in events if event.event_type == "step.delta" and event.delta.type == kind]


def text_of(events):
    return "".join(delta.text for delta in deltas(events, "text"))


def step_types(interaction):
    return [step.type for step in known(interaction).steps]


async def test_sdk_reads_the_same_reply_whole_streamed_and_stored(sdk):
    config = {"seed": 1, "thinking_level": "high", "thinking_summaries": "auto"}
    request = {"model": MODEL, "input": "Hello" + FAST, "generation_config": config, "system_instruction": "Be brief."}
    whole = await sdk.create(**request)
    events = await read(sdk.create(**request, stream=True))
    stored = await sdk.get(events[0].interaction.id)

    assert whole.output_text == text_of(events) == stored.output_text
    assert "A system instruction came with it" in whole.output_text
    assert step_types(stored) == ["user_input", *step_types(whole)] == ["user_input", "thought", "model_output"]
    assert [part.text for part in whole.steps[0].summary] == [d.content.text for d in deltas(events, "thought_summary")]
    assert list(dict.fromkeys(event.event_type for event in events)) == [
        *("interaction.created", "interaction.status_update"),
        *("step.start", "step.delta", "step.stop", "interaction.completed"),
    ]
    assert (events[-1].interaction.status, events[-1].interaction.usage) == ("completed", stored.usage)
    assert whole.usage.total_tokens == stored.usage.total_tokens > whole.usage.total_thought_tokens > 0


async def test_a_chain_and_a_replay_both_show_the_history(sdk):
    first = await sdk.create(model=MODEL, input="One" + FAST)
    chained = await sdk.create(model=MODEL, input="Two" + FAST, previous_interaction_id=first.id)
    prompts = [{"type": "user_input", "content": [{"type": "text", "text": text + FAST}]} for text in ("One", "Two")]
    replayed = await sdk.create(model=MODEL, input=[prompts[0], *first.steps, prompts[1]], store=False)

    assert "prompt 2 of" in chained.output_text
    assert "prompt 2 of" in replayed.output_text
    assert chained.usage.total_input_tokens == replayed.usage.total_input_tokens > first.usage.total_input_tokens
    assert not replayed.id


async def test_parallel_calls_stream_their_arguments_and_take_results(sdk):
    prompt = "Use get_weather and get_time in Reykjavik" + FAST
    events = await read(sdk.create(model=MODEL, input=prompt, tools=FUNCTIONS, stream=True))
    asked = await sdk.get(events[0].interaction.id)
    weather, clock = asked.steps[-2:]
    picture = io.BytesIO()
    Image.new("RGB", (3, 2)).save(picture, "PNG")
    image = {"type": "image", "mime_type": "image/png", "data": base64.b64encode(picture.getvalue()).decode()}
    results = [
        {"type": "function_result", "call_id": weather.id, "result": {"sky": "sleet"}},
        {"type": "function_result", "call_id": clock.id, "result": [{"type": "text", "text": "half past"}, image]},
    ]
    answer = await sdk.create(model=MODEL, input=results, tools=FUNCTIONS, previous_interaction_id=asked.id)

    pieces = [delta.arguments for delta in deltas(events, "arguments_delta")]
    assert json.loads("".join(pieces[: len(pieces) // 2])) == weather.arguments == {"city": "Reykjavik"}
    assert len(pieces) > 2
    assert (asked.status, answer.status) == ("requires_action", "completed")
    assert all(words in answer.output_text for words in ("sleet", "half past", "image/png"))


@pytest.mark.filterwarnings("ignore:Interaction stopped before completion")
@pytest.mark.parametrize("store", [True, False])
async def test_a_continued_reply_joins_up(sdk, store):
    prompt = "[sandbox: rate=0 seed=4 chunks=30 continue=3]"
    parts = [await sdk.create(model=MODEL, input=prompt, store=store, automatic_continuation=False)]
    while parts[-1].status == "requires_continuation":
        link = {"previous_interaction_id": parts[-1].id} if store else {"input": prompt, "store": False}
        token = parts[-1].continuation_token
        parts.append(await sdk.create(model=MODEL, continuation_token=token, automatic_continuation=False, **link))

    assert len(parts) == 3
    assert "".join(part.output_text for part in parts) == scripted_text(4, 30, 20, "markdown")


async def test_a_schema_is_obeyed(sdk):
    shape = {"type": "text", "mime_type": "application/json", "schema": CITY}
    answer = await sdk.create(model=MODEL, input="I live in Reykjavik" + FAST, response_format=shape)

    assert json.loads(answer.output_text) == {"city": "Reykjavik"}


@pytest.mark.parametrize(
    ("tool", "stem", "annotation", "counted"),
    [
        ({"type": "google_search"}, "google_search", "url_citation", True),
        ({"type": "url_context"}, "url_context", "url_citation", False),
        ({"type": "code_execution"}, "code_execution", None, False),
        ({"type": "google_maps", "latitude": 1, "longitude": 2}, "google_maps", "place_citation", True),
        (
            {"type": "file_search", "file_search_store_names": ["fileSearchStores/a"]},
            "file_search",
            "file_citation",
            False,
        ),
        ({"type": "mcp_server", "name": "wiki", "url": "https://example.com/mcp"}, "mcp_server_tool", None, False),
        ({"type": "retrieval", "retrieval_types": ["vertex_ai_search"]}, "retrieval", "file_citation", True),
    ],
)
async def test_sdk_reads_each_built_in_tool(sdk, tool, stem, annotation, counted):
    prompt = "介绍一下 https://example.com/a" + FAST
    events = await read(sdk.create(model=MODEL, input=prompt, tools=[tool], stream=True))
    stored = known(await sdk.get(events[0].interaction.id))
    call, result = (next(s for s in stored.steps if s.type == f"{stem}_{end}") for end in ("call", "result"))
    texts = [
        part for step in stored.steps if step.type == "model_output" for part in step.content if part.type == "text"
    ]
    notes = [(note, part.text) for part in texts for note in part.annotations or []]
    again = await sdk.create(model=MODEL, input=[*stored.steps, stored.steps[0]], store=False)

    assert result.call_id == call.id
    assert {note.type for note, _ in notes} == ({annotation} if annotation else set())
    assert all(text.encode()[note.start_index : note.end_index].decode().endswith("。") for note, text in notes)
    assert [count.type for count in stored.usage.grounding_tool_count or []] == ([stem] if counted else [])
    assert again.status == "completed"


async def test_computer_use_asks_for_an_action(sdk):
    asked = await sdk.create(model=MODEL, input="Open the shop" + FAST, tools=[{"type": "computer_use"}])

    assert (asked.status, step_types(asked)[-1]) == ("requires_action", "function_call")


async def test_an_image_comes_in_the_ratio_asked_for(sdk):
    shape = {"type": "image", "aspect_ratio": "16:9"}
    answer = known(await sdk.create(model="gemini-nano-banana-3", input="A fox" + FAST, response_format=shape))
    width, height = Image.open(io.BytesIO(base64.b64decode(answer.output_image.data))).size

    assert width / height == pytest.approx(16 / 9, rel=0.03)
    assert "image" in [entry.modality for entry in answer.usage.output_tokens_by_modality]


async def test_speech_comes_in_many_deltas_that_join_to_the_stored_sound(sdk):
    request = {"response_format": {"type": "audio"}, "generation_config": {"speech_config": [{"voice": "Kore"}]}}
    events = await read(sdk.create(model="gemini-3.8-flash-tts", input="Good morning" + FAST, stream=True, **request))
    sound = deltas(events, "audio")
    stored = await sdk.get(events[0].interaction.id)

    assert len(sound) > 1
    assert (sound[0].mime_type, sound[0].sample_rate, sound[0].channels) == ("audio/l16", 24_000, 1)
    assert b"".join(base64.b64decode(delta.data) for delta in sound) == base64.b64decode(stored.output_audio.data)


async def test_a_video_comes_whole(sdk):
    events = await read(sdk.create(model="gemini-omni-flash-preview", input="Waves" + FAST, stream=True))

    assert [delta.mime_type.partition("/")[0] for delta in deltas(events, "video")] == ["video"]


async def test_a_cut_background_stream_resumes_from_its_last_event(sdk):
    started = await sdk.create(model=MODEL, input="[sandbox: rate=0 seed=2 chunks=9 cut=4]", background=True)
    before = await read(sdk.get(started.id, stream=True))
    after = await read(sdk.get(started.id, stream=True, last_event_id=before[-1].event_id))
    replay = await read(sdk.get(started.id, stream=True))

    assert (started.status, len(deltas(before, "text"))) == ("in_progress", 4)
    assert text_of(before + after) == text_of(replay) == scripted_text(2, 9, 20, "markdown")


async def test_deep_research_goes_from_plan_to_cited_report(sdk):
    async def turn(prompt, planning, previous=None):
        config = {"type": "deep-research", "thinking_summaries": "auto", "collaborative_planning": planning}
        link = {"previous_interaction_id": previous.id} if previous else {}
        started = await sdk.create(agent=AGENT, input=prompt + FAST, agent_config=config, background=True, **link)
        await read(sdk.get(started.id, stream=True))
        return known(await sdk.get(started.id))

    plan = await turn("Tidal power", True)
    revised = await turn("Add Scotland", True, plan)
    report = await turn("Go ahead", False, revised)
    text, chart = report.steps[-1].content

    assert "Research plan: Tidal power" in plan.output_text
    assert "Add Scotland" in revised.output_text
    assert "google_search_call" not in step_types(revised)
    assert step_types(report).count("google_search_call") == 3
    assert report.steps[1].summary
    assert text.text.startswith("*Simulated reply")
    assert "# Research report: Tidal power" in text.text
    assert text.text.encode()[text.annotations[0].start_index : text.annotations[0].end_index].startswith(b"Early work")
    assert Image.open(io.BytesIO(base64.b64decode(chart.data))).format == "PNG"


async def test_any_agent_answers_with_a_dynamic_config(sdk):
    started = await sdk.create(
        agent="my-agent", input="Hi" + FAST, agent_config={"type": "dynamic", "tone": "dry"}, background=True
    )

    assert "my-agent" in text_of(await read(sdk.get(started.id, stream=True)))


async def test_sdk_cancels_and_deletes(sdk):
    started = await sdk.create(model=MODEL, input="[sandbox: delay=600]", background=True)
    stream = await sdk.get(started.id, stream=True)
    cancelled = await sdk.cancel(started.id)
    events = [event async for event in stream]
    await sdk.delete(started.id)

    assert (cancelled.status, events[-1].interaction.status) == ("cancelled", "cancelled")
    with pytest.raises(Exception, match="not_found"):
        await sdk.get(started.id)
