"""The fields that a create may have.

A field's shape is a Python type, a tuple of allowed words, a list of one shape, a dict of fields, or one of the two
classes below. `dict` and `object` are not looked into.
"""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Tagged:
    """An object whose `type` selects its fields. A name that ends in `!` is required, and `*` is any other name."""

    variants: dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Either:
    """A shape for each kind of JSON value that is allowed."""

    shapes: dict[type, Any]


def _all(shape: Any, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), shape)


def _one_or_many(shape: Any) -> Either:
    return Either({dict: shape, list: [shape]})


MODES = ("auto", "any", "none", "validated")
SUMMARIES = ("auto", "none")
MEDIA = {**_all(str, "data uri mime_type"), "resolution": ("low", "medium", "high", "ultra_high")}
CONTENTS: dict[str, dict[str, Any]] = {
    "text": {"text!": str, "annotations": [dict]},
    "image": {**MEDIA, "annotations": [dict]},
    "audio": {**_all(str, "data uri mime_type"), **_all(int, "sample_rate channels"), "processing": object},
    "video": {**MEDIA, "name": str, "processing": object},
    "document": {**MEDIA, "processing": object},
}
RESULT = {"call_id!": str, "result": object, "is_error": bool, "signature": str}
CALL = {"id!": str, "arguments": dict, "signature": str}
FUNCTION_RESULT = {
    **_all(str, "call_id! name signature"),
    "result!": Either({str: str, dict: dict, list: [Tagged({kind: CONTENTS[kind] for kind in ("text", "image")})]}),
    "is_error": bool,
}
BUILT_IN_STEPS = {
    "google_search": {"search_type": str},
    "mcp_server_tool": _all(str, "name server_name"),
    "retrieval": {"retrieval_type": str},
    **_all({}, "code_execution url_context google_maps file_search processing tool_search"),
}
STEPS: dict[str, dict[str, Any]] = {
    "user_input": {"content!": [Tagged(CONTENTS | {"function_result": FUNCTION_RESULT})]},
    "system_input": {"content": [Tagged(CONTENTS)], **_all(list, "added_tools removed_tools")},
    "model_output": {"content": [Tagged(CONTENTS)], "error": dict},
    "thought": {"signature": str, "summary": [dict]},
    "function_call": {**_all(str, "id! name! signature"), "arguments!": dict},
    "function_result": FUNCTION_RESULT,
    **{f"{tool}_call": CALL | extra for tool, extra in BUILT_IN_STEPS.items()},
    **{f"{tool}_result": RESULT | extra for tool, extra in BUILT_IN_STEPS.items()},
}
ALLOWED_TOOLS = {"mode": MODES, "tools": [str]}
TOOLS: dict[str, dict[str, Any]] = {
    "function": {**_all(str, "name! description short_description"), "parameters": dict, "defer_loading": bool},
    "google_search": {"search_types": [("web_search", "image_search", "enterprise_web_search")]},
    "code_execution": {},
    "url_context": {},
    "google_maps": {**_all(float, "latitude longitude"), "enable_widget": bool},
    "file_search": {"file_search_store_names": [str], "top_k": int, "metadata_filter": str},
    "computer_use": {
        "environment": ("browser", "mobile", "desktop"),
        **_all([str], "excluded_predefined_functions disabled_safety_policies"),
        "enable_prompt_injection_detection": bool,
    },
    "mcp_server": {**_all(str, "name url"), "headers": dict, "allowed_tools": [ALLOWED_TOOLS], "defer_loading": bool},
    "retrieval": {
        "retrieval_types": [str],
        "vertex_ai_search_config": {"engine": str, "datastores": [str]},
        **_all(dict, "exa_ai_search_config parallel_ai_search_config rag_store_config"),
    },
    "tool_search": {**_all(str, "name description execution"), "parameters": dict},
}
FORMATS: dict[str, dict[str, Any]] = {
    "text": {"mime_type": ("text/plain", "application/json"), "schema": dict},
    "image": _all(str, "aspect_ratio image_size mime_type delivery background"),
    "audio": {**_all(str, "mime_type delivery"), **_all(int, "sample_rate bit_rate")},
    "video": _all(str, "aspect_ratio delivery duration resolution"),
}
AGENT_CONFIGS: dict[str, dict[str, Any]] = {
    "deep-research": {
        "thinking_summaries": SUMMARIES,
        "visualization": ("off", "auto"),
        **_all(bool, "collaborative_planning enable_bigquery_tool"),
    },
    "antigravity": {"max_total_tokens": object, "model": str},
    "dynamic": {"*": object},
}
VOICES = [_all(str, "voice speaker language")]
GENERATION_CONFIG = {
    **_all(int, "max_output_tokens seed"),
    **_all(float, "temperature top_p"),
    **_all(dict, "audio_config video_config transcription_config"),
    "stop_sequences": [str],
    "thinking_level": ("minimal", "low", "medium", "high", "xhigh"),
    "thinking_summaries": SUMMARIES,
    "tool_choice": Either({str: MODES, dict: {"allowed_tools": ALLOWED_TOOLS}}),
    "stream_function_call_arguments": bool,
    "speech_config": Either({list: VOICES, dict: {"speakers": VOICES}}),
    "image_config": _all(str, "aspect_ratio image_size"),
}
INPUT = Tagged(CONTENTS | STEPS)
CREATE = {
    **_all(str, "model agent system_instruction previous_interaction_id continuation_token response_mime_type"),
    **_all(bool, "stream store background"),
    **_all(dict, "labels cache_control"),
    "input": Either({str: str, dict: INPUT, list: [INPUT]}),
    "generation_config": GENERATION_CONFIG,
    "agent_config": Tagged(AGENT_CONFIGS),
    "tools": [Tagged(TOOLS)],
    "response_format": _one_or_many(Tagged(FORMATS)),
    "response_modalities": [("text", "image", "audio", "video", "document")],
    "safety_settings": [_all(str, "type! threshold! method")],
    "service_tier": ("standard", "flex", "priority", "deferred"),
    "webhook_config": {"uris": [str], "user_metadata": dict},
    "environment": object,
}
