from dataclasses import fields

import pytest

from playground.gemini.settings import Settings
from playground.workbench.forms.filling import draft_of
from playground.workbench.forms.settings import SettingsForm

ALLOWED = [{"mode": "any", "tools": ["a", "b"]}]
TOOLS = [
    {"type": "google_search", "search_types": ["web_search", "image_search"]},
    {"type": "url_context"},
    {"type": "code_execution"},
    {"type": "google_maps", "latitude": 0.0, "longitude": -0.00001, "enable_widget": True},
    {"type": "file_search", "file_search_store_names": ["fileSearchStores/a", "fileSearchStores/b"], "top_k": 3},
    {"type": "computer_use", "environment": "browser", "excluded_predefined_functions": ["drag_and_drop"]},
    {"type": "mcp_server", "name": "desk", "url": "https://desk.example/mcp", "allowed_tools": ALLOWED},
    {"type": "retrieval", "retrieval_types": ["vertex_ai_search"], "vertex_ai_search_config": {"datastores": ["a"]}},
]
EVERYTHING = Settings(
    **{"model": "m", "protocol": "interactions", "stream": False, "system_instruction": " 简短\n"},
    **{"temperature": 0.0, "top_p": 1e-7, "top_k": 0, "max_output_tokens": 100, "candidate_count": 2, "seed": 0},
    **{"stop_sequences": ["\n", "a\\n", "END "], "presence_penalty": -1.5, "frequency_penalty": 2.0},
    **{"response_logprobs": True, "logprobs": 0, "media_resolution": "low", "civic_answers": True},
    **{"thinking_level": "low", "thinking_budget": 0, "include_thoughts": True, "response_type": "application/json"},
    **{"schema": {"type": "OBJECT"}, "schema_dialect": "openapi", "safety": {"harassment": "off"}},
    **{"service_tier": "flex", "extra": {"b": None, "a": 1}, "functions": [{"name": "f"}, {"name": "g"}]},
    **{"calling_mode": "any", "allowed_functions": ["f", "g"], "mock_results": {"f": {"a": 1}}, "mock_rounds": 0},
    **{"tools": TOOLS, "response_modalities": ["text", "audio"], "aspect_ratio": "1:1", "image_size": "2K"},
    **{"image_type": "image/png", "voice": "Kore", "speakers": [{"speaker": "A", "voice": "Puck"}]},
    **{"speech_language": "zh-CN", "store": False, "background": True, "agent": "a", "agent_kind": "deep-research"},
    **{"visualization": "off", "collaborative_planning": True, "webhook_inbox": True, "webhook_metadata": {"a": 1}},
    variables={"名字": " a\n{{b}} ", "b": ""},
    webhook_uris=["https://a.example/hook", "https://b.example/hook"],
)
DYNAMIC = Settings(agent="a", agent_kind="dynamic", agent_options={"a": 1}, store=True)


def test_the_examples_set_every_setting():
    unset = {each.name for each in fields(Settings)} - EVERYTHING.to_json().keys() - DYNAMIC.to_json().keys()
    assert unset == {"without_signatures"}


@pytest.mark.parametrize("settings", [Settings(), EVERYTHING, DYNAMIC])
def test_the_form_reads_back_the_settings_that_filled_it(owner, settings):
    form = SettingsForm(draft_of(settings), owner, [])
    assert set(form.errors) == {"connection"}
    assert form.settings() == settings
