from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from playground.gemini.extra import field_of, merge, spelling
from playground.gemini.generate.history import contents_of
from playground.gemini.generate.media import MODALITIES, media_config
from playground.gemini.generate.tools import tool_fields, unplaced_tools
from playground.gemini.json_types import JsonObject, as_object, without_unset
from playground.gemini.seam import Message, Output, Request, Secrets, UnsendableError
from playground.gemini.settings import ENUM_TYPE, JSON_TYPE, PLAIN_TYPE, Settings

_UNPLACED = (
    *("image_type", "store", "background", "webhook_uris", "webhook_inbox", "webhook_metadata"),
    *("agent", "agent_kind", "agent_options", "visualization", "collaborative_planning"),
)


def unplaced(settings: Settings) -> list[str]:
    stated = settings.to_json()
    modalities = (f"response_modalities.{name}" for name in settings.response_modalities if name not in MODALITIES)
    return list(dict.fromkeys([*unplaced_tools(settings), *modalities, *(n for n in _UNPLACED if n in stated)]))


def build_request(settings: Settings, history: Sequence[Message], secrets: Secrets) -> Request:
    instruction = settings.system_instruction
    body = without_unset(
        {
            "systemInstruction": {"parts": [{"text": instruction}]} if instruction else None,
            "contents": contents_of(history),
            **tool_fields(settings, secrets),
            "generationConfig": _generation_config(settings) or None,
            "safetySettings": [
                {"category": f"HARM_CATEGORY_{category.upper()}", "threshold": threshold.upper()}
                for category, threshold in settings.safety.items()
            ],
            "serviceTier": settings.service_tier,
        }
    )
    if settings.extra:
        if any(spelling(name) == "contents" for name in settings.extra):
            raise UnsendableError("history-in-extra")
        body = merge(body, settings.extra)
    method = "streamGenerateContent?alt=sse" if settings.stream else "generateContent"
    return Request(
        f"models/{quote(settings.model, safe='')}:{method}",
        body,
        "contents",
        output_of(body),
        settings.model,
        is_streamed=settings.stream,
    )


def _generation_config(settings: Settings) -> JsonObject:
    thinking = {
        "thinkingLevel": settings.thinking_level.upper(),
        "thinkingBudget": settings.thinking_budget,
        "includeThoughts": settings.include_thoughts,
    }
    schema = None if settings.response_type == PLAIN_TYPE else settings.schema
    if settings.schema_dialect == "openapi":
        schema = _with_stated_order(schema)
    resolution = settings.media_resolution
    return without_unset(
        {
            "temperature": settings.temperature,
            "topP": settings.top_p,
            "topK": settings.top_k,
            "maxOutputTokens": settings.max_output_tokens,
            "stopSequences": settings.stop_sequences,
            "candidateCount": settings.candidate_count,
            "seed": settings.seed,
            "presencePenalty": settings.presence_penalty,
            "frequencyPenalty": settings.frequency_penalty,
            "responseLogprobs": settings.response_logprobs,
            "logprobs": settings.logprobs,
            "mediaResolution": resolution and f"MEDIA_RESOLUTION_{resolution.upper()}",
            "enableEnhancedCivicAnswers": settings.civic_answers,
            "thinkingConfig": without_unset(thinking) or None,
            "responseMimeType": settings.response_type or (None if schema is None else JSON_TYPE),
            "responseSchema" if settings.schema_dialect == "openapi" else "responseJsonSchema": schema,
            **media_config(settings),
        }
    )


def _with_stated_order(schema: Any) -> Any:
    """Google reads an OpenAPI schema's properties into an unordered map, so their order has to be spelled out."""
    if isinstance(schema, list):
        return [_with_stated_order(option) for option in schema]
    if not isinstance(schema, dict):
        return schema
    ordered = {
        name: _with_stated_order(value) if spelling(name) in ("items", "anyof") else value
        for name, value in schema.items()
    }
    if properties := as_object(schema.get("properties")):
        ordered["properties"] = {name: _with_stated_order(value) for name, value in properties.items()}
        if len(properties) > 1 and field_of(schema, "propertyOrdering") is None:
            ordered["propertyOrdering"] = list(properties)
    return ordered


def output_of(body: JsonObject) -> Output:
    """Read from the merged body, since extra JSON can ask for a schema too."""
    config = as_object(field_of(body, "generationConfig"))
    json_schema, openapi_schema = field_of(config, "responseJsonSchema"), field_of(config, "responseSchema")
    if json_schema is not None and openapi_schema is not None:
        raise UnsendableError("two-schemas")
    mime_type = field_of(config, "responseMimeType")
    if mime_type not in (JSON_TYPE, ENUM_TYPE):
        return Output()
    return Output(
        "json" if mime_type == JSON_TYPE else "enum",
        as_object(json_schema or openapi_schema) or None,
        "json" if openapi_schema is None else "openapi",
    )
