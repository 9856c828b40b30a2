import json
from dataclasses import fields, replace

import pytest

from playground.gemini.errors import Kind
from playground.gemini.media import encode_body
from playground.gemini.prompts import FileOptions, inline_part, linked_part
from playground.gemini.seam import Output, UnsendableError
from playground.gemini.settings import ENUM_TYPE, PLAIN_TYPE, Settings
from tests.support.interactions import INTERACTIONS, model, output, text, user

EVERYTHING = Settings(
    **dict.fromkeys(("temperature", "top_p", "top_k", "max_output_tokens", "candidate_count", "seed", "logprobs"), 2),
    **dict.fromkeys(("presence_penalty", "frequency_penalty", "thinking_budget"), 0),
    **dict.fromkeys(("response_logprobs", "civic_answers", "include_thoughts", "store", "background"), True),
    **dict.fromkeys(("system_instruction", "thinking_level", "service_tier", "calling_mode", "speech_language"), "x"),
    **dict.fromkeys(("aspect_ratio", "image_size", "image_type", "voice", "media_resolution"), "x"),
    **{name: ["audio"] for name in ("stop_sequences", "allowed_functions", "response_modalities")},
    schema={"type": "string"},
    safety={"harassment": "off"},
    functions=[{"name": "f"}],
    tools=[{"type": "url_context"}],
    extra={"labels": {"a": "b"}},
)
RESEARCH = "deep-research-preview-04-2026"


def request_for(*history, **settings):
    return INTERACTIONS.build_request(Settings(**settings), history or [user("Hi")])


def sent(request, files):
    return json.loads(
        encode_body(request.body, (holder for holder, _ in INTERACTIONS.media_in(request.body)), files.get)
    )


def test_a_plain_request_has_nothing_that_was_not_set():
    request = request_for(model="m")
    assert request.body == {"model": "m", "stream": True, "input": [{"type": "user_input", "content": [text("Hi")]}]}
    assert (request.path, request.model, request.if_unknown) == ("interactions", "m", Kind.NO_INTERACTIONS)
    assert request.headers == {"Api-Revision": "2026-05-20"}


@pytest.mark.parametrize("agent", [{}, {"agent": "a"}, {"agent": "a", "agent_kind": "deep-research"}])
def test_each_setting_either_changes_the_request_or_is_named_as_unplaced(agent):
    history, settings = [user("Hi", [inline_part(1, "image/png")])], replace(EVERYTHING, **agent)
    body, unset = INTERACTIONS.build_request(settings, history).body, Settings()
    without_effect = {
        name
        for name in (field.name for field in fields(Settings))
        if getattr(EVERYTHING, name) != getattr(unset, name)
        and INTERACTIONS.build_request(replace(settings, **{name: getattr(unset, name)}), history).body == body
    }
    # Research runs in the background whether or not that is asked for.
    assert without_effect - {"background"} == set(INTERACTIONS.unplaced(settings))


@pytest.mark.parametrize(
    ("settings", "is_background"),
    [
        ({"background": True}, True),
        ({"agent": RESEARCH}, True),
        ({"agent": "mine", "agent_kind": "deep-research"}, True),
        ({"extra": {"background": True}}, True),
        ({"agent": "mine", "agent_kind": "dynamic"}, False),
        ({"agent": "mine"}, False),
        ({"background": True, "extra": {"background": False}}, False),
    ],
)
def test_background_work_is_stored_and_created_without_a_stream(settings, is_background):
    request = request_for(store=False, **settings)
    assert (request.is_background, request.is_streamed) == (is_background, not is_background)
    assert ("stream" in request.body, "store" in request.body) == (not is_background, not is_background)


def test_storage_that_cannot_be_turned_off_is_named():
    assert INTERACTIONS.unplaced(Settings(store=False, agent=RESEARCH)) == ["store"]
    assert INTERACTIONS.unplaced(Settings(store=False)) == []


def test_antigravity_keeps_its_environment():
    earlier = model(output("Done"), fields={"environment_id": "env1"}, stored_id="v1_a")
    assert request_for(agent="antigravity-preview-09-2026").body["environment"] == "remote"
    assert request_for(user("A"), earlier, user("B"), agent="antigravity-preview-09-2026").body["environment"] == "env1"


def test_extra_json_is_merged_last_and_read_back():
    wanted = {"type": "text", "mime_type": "application/json", "schema": {"type": "array"}}
    extra = {"generation_config": {"seed": 2}, "stream": False, "model": "other", "response_format": [wanted]}
    request = request_for(seed=1, top_p=0, extra=extra)
    assert request.body["generation_config"] == {"top_p": 0, "seed": 2}
    assert (request.is_streamed, request.model, request.output) == (False, "other", Output("json", {"type": "array"}))
    with pytest.raises(UnsendableError, match="history-in-extra"):
        request_for(extra={"input": "Other"})


def test_an_enum_is_asked_for_as_a_json_string():
    schema = {"type": "STRING", "enum": ["yes", "no"]}
    request = request_for(response_type=ENUM_TYPE, schema=schema, schema_dialect="openapi")
    assert request.output == Output("json", schema | {"type": "string"})
    assert request_for(response_type=PLAIN_TYPE, schema=schema).output == Output()


def test_an_mcp_secret_is_sent_but_never_stored():
    settings = Settings(tools=[{"type": "mcp_server", "name": "a", "secret": "s1"}])
    request = INTERACTIONS.build_request(settings, [user("Hi")], {"s1": {"Authorization": "hunter2"}})
    assert request.body["tools"] == [{"type": "mcp_server", "name": "a", "headers": {"Authorization": "hunter2"}}]
    assert "hunter2" not in json.dumps([request.without_history(), settings.to_json()])


def test_each_file_goes_in_the_form_that_its_type_needs():
    options = FileOptions("high", 1, 2.5, 3).part_fields()
    files = [inline_part(1, "text/markdown"), inline_part(2, "text/csv"), inline_part(2, "video/quicktime") | options]
    files += [inline_part(2, "audio/mp4") | options, linked_part("https://youtu.be/a", "")]
    request = request_for(user("", files), media_resolution="low")
    before = json.dumps(request.body)
    clip = {"type": "static", "start_offset": "1s", "end_offset": "2.5s", "fps": 3}
    assert sent(request, {"1": '# "终"\n'.encode(), "2": b"ABC"})["input"][0]["content"] == [
        text('# "终"\n'),
        {"type": "document", "data": "QUJD", "mime_type": "text/csv", "resolution": "low"},
        {"type": "video", "data": "QUJD", "mime_type": "video/mov", "resolution": "high", "processing": clip},
        {"type": "audio", "data": "QUJD", "mime_type": "audio/m4a"},
        {"type": "video", "uri": "https://youtu.be/a", "resolution": "low"},
    ]
    assert json.loads(before) == request.body


def test_uploaded_files_become_links_in_the_request_and_its_replay():
    files = [inline_part(1, "image/png"), inline_part(2, "text/plain"), inline_part(3, "image/png")]
    request = request_for(user("A"), model(output("B"), stored_id="v1_a"), user("", files))
    linked = INTERACTIONS.with_links(request, {"1": "https://f/1", "2": "https://f/2"})
    for each in (linked, linked.replay):
        assert each.body["input"][-1]["content"] == [
            {"type": "image", "mime_type": "image/png", "uri": "https://f/1"},
            {"type": "document", "mime_type": "text/plain", "uri": "https://f/2"},
            {"type": "image", "mime_type": "image/png", "data": {"attachment": "3"}},
        ]
    assert len(list(INTERACTIONS.media_in(request.body))) == 3
