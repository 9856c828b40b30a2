"""Where each setting goes in the body of a request, and which have no place."""

from playground.gemini.declarations import json_parameters, openapi_to_json_schema
from playground.gemini.json_types import JsonObject, without_unset
from playground.gemini.seam import INBOX_SECRET, Secrets
from playground.gemini.settings import DEEP_RESEARCH, ENUM_TYPE, JSON_TYPE, PLAIN_TYPE, Settings

_NEVER_PLACED = (
    *("top_k", "candidate_count", "presence_penalty", "frequency_penalty", "response_logprobs", "logprobs"),
    *("civic_answers", "thinking_budget"),
)
_FOR_MODELS = (
    *("temperature", "top_p", "max_output_tokens", "stop_sequences", "seed", "thinking_level", "calling_mode"),
    *("allowed_functions", "voice", "speakers", "speech_language"),
)
_FOR_RESEARCH = ("include_thoughts", "visualization", "collaborative_planning")


def body_of(settings: Settings, secrets: Secrets) -> JsonObject:
    if settings.agent:
        asked = {"agent": settings.agent, "agent_config": _agent_config(settings)}
    else:
        asked = {"model": settings.model, "generation_config": _generation_config(settings) or None}
    modalities = settings.response_modalities
    return without_unset(
        asked
        | {
            "system_instruction": settings.system_instruction,
            "tools": [*map(_function, settings.functions), *(_tool(tool, secrets) for tool in settings.tools)],
            "response_format": _response_format(settings),
            # There is no response format for documents, so only the older field can ask for one.
            "response_modalities": modalities if "document" in modalities else None,
            "safety_settings": [{"type": name, "threshold": level} for name, level in settings.safety.items()],
            "service_tier": settings.service_tier,
            "stream": settings.stream,
            "store": settings.store,
            "background": is_background(settings) or None,
            "webhook_config": _webhook_config(settings, secrets) or None,
        }
    )


def unplaced(settings: Settings) -> list[str]:
    names = list(_NEVER_PLACED)
    if settings.agent:
        names += _FOR_MODELS
        names += () if settings.agent_kind == DEEP_RESEARCH else _FOR_RESEARCH
        names += () if settings.agent_kind == "dynamic" else ("agent_options",)
    if is_background(settings) and settings.store is False:
        names.append("store")
    return [name for name in settings.to_json() if name in names]


def is_background(settings: Settings) -> bool:
    is_research = settings.agent_kind == DEEP_RESEARCH or settings.agent.startswith(DEEP_RESEARCH)
    return bool(settings.background or (settings.agent and is_research))


def _webhook_config(settings: Settings, secrets: Secrets) -> JsonObject:
    inbox = [secrets[INBOX_SECRET]["uri"]] if settings.webhook_inbox and INBOX_SECRET in secrets else []
    return without_unset({"uris": [*settings.webhook_uris, *inbox], "user_metadata": settings.webhook_metadata or None})


def _summaries(settings: Settings) -> str | None:
    return {True: "auto", False: "none", None: None}[settings.include_thoughts]


def _agent_config(settings: Settings) -> JsonObject | None:
    if settings.agent_kind != DEEP_RESEARCH:
        return (settings.agent_options or {}) | {"type": settings.agent_kind} if settings.agent_kind else None
    return without_unset(
        {
            "type": DEEP_RESEARCH,
            "thinking_summaries": _summaries(settings),
            "visualization": settings.visualization,
            "collaborative_planning": settings.collaborative_planning,
        }
    )


def _generation_config(settings: Settings) -> JsonObject:
    allowed = without_unset({"mode": settings.calling_mode, "tools": settings.allowed_functions})
    speakers = settings.speakers or [{"voice": settings.voice}]
    voices = (without_unset({**speaker, "language": settings.speech_language}) for speaker in speakers)
    return without_unset(
        {
            "temperature": settings.temperature,
            "top_p": settings.top_p,
            "max_output_tokens": settings.max_output_tokens,
            "stop_sequences": settings.stop_sequences,
            "seed": settings.seed,
            "thinking_level": settings.thinking_level.lower(),
            "thinking_summaries": _summaries(settings),
            "tool_choice": {"allowed_tools": allowed} if settings.allowed_functions else settings.calling_mode,
            "speech_config": [voice for voice in voices if voice],
        }
    )


def _function(declaration: JsonObject) -> JsonObject:
    named = {name: declaration.get(name) for name in ("name", "description")}
    return without_unset({"type": "function", **named, "parameters": json_parameters(declaration)})


def _tool(tool: JsonObject, secrets: Secrets) -> JsonObject:
    headers = dict(secrets.get(tool.get("secret", ""), {}))
    return {name: value for name, value in tool.items() if name != "secret"} | ({"headers": headers} if headers else {})


def _response_format(settings: Settings) -> JsonObject | list[JsonObject]:
    modalities = settings.response_modalities
    shape = {"aspect_ratio": settings.aspect_ratio}
    shapes_video = "video" in modalities and "image" not in modalities
    image = {"image_size": settings.image_size, "mime_type": settings.image_type}
    options = {
        "text": _text_options(settings),
        "image": without_unset(image if shapes_video else shape | image),
        "audio": {},
        "video": without_unset(shape) if shapes_video else {},
    }
    formats = [{"type": kind} | stated for kind, stated in options.items() if stated or kind in modalities]
    return formats[0] if len(formats) == 1 else formats


def _text_options(settings: Settings) -> JsonObject:
    schema = None if settings.response_type == PLAIN_TYPE else settings.schema
    if settings.schema_dialect == "openapi":
        schema = openapi_to_json_schema(schema)
    # This protocol has no type for enums. The same schema as JSON gives the same word, in quotes.
    is_json = schema is not None or settings.response_type == ENUM_TYPE
    return without_unset({"mime_type": JSON_TYPE if is_json else settings.response_type, "schema": schema})
