"""What Google's SDKs send on unchanged. They refuse, drop or rewrite the rest, so that goes in as extra body."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text
from playground.gemini.media import decode_data
from playground.snippets.languages.call import Call, File, Variable

HISTORY_STAND_IN = "Replaced by the contents below, which have fields that the SDK would not send."


@dataclass(frozen=True)
class Named:
    """An object whose keys are the user's."""

    shape: Any


def _is_signature(value: Any) -> bool:
    """The Python SDK decodes a signature and encodes it again."""
    standard = as_text(value).replace("-", "+").replace("_", "/")
    return bool(standard) and base64.b64encode(decode_data({"data": value})).decode() == standard


def _all(shape: Any, names: str) -> JsonObject:
    return dict.fromkeys(names.split(), shape)


# A shape is a type, a test, a list of one shape, or an object of shapes. `dict` and `object` hold the user's own keys.
_NUMBER = int | float
_TEXT = str | Variable
_SCHEMA: JsonObject = {
    "type": lambda name: as_text(name).lower() in ("string", "number", "integer", "boolean", "array", "object"),
    **_all(str, "title description format pattern"),
    **_all([str], "enum required propertyOrdering"),
    **_all(int, "minItems maxItems minLength maxLength minProperties maxProperties"),
    **_all(_NUMBER, "minimum maximum"),
    **_all(object, "default example"),
    "nullable": bool,
}
_SCHEMA |= {"items": _SCHEMA, "anyOf": [_SCHEMA], "properties": Named(_SCHEMA)}
_BLOB = {"mimeType": str, "data": File}
_PART = {
    "text": str | File,
    "thought": bool,
    "thoughtSignature": _is_signature,
    "inlineData": _BLOB,
    "fileData": _all(str, "fileUri mimeType"),
    "mediaResolution": {"level": str},
    "videoMetadata": {"startOffset": str, "endOffset": str, "fps": _NUMBER},
    "functionCall": {"id": str, "name": str, "args": dict},
    "functionResponse": {"id": str, "name": str, "response": dict, "parts": [{"inlineData": _BLOB}]},
    "executableCode": _all(str, "id language code"),
    "codeExecutionResult": _all(str, "id outcome output"),
    "toolCall": {"id": str, "toolType": str, "args": dict},
    "toolResponse": {"id": str, "toolType": str, "response": dict},
}
_TOOL = {
    "functionDeclarations": [{"name": str, "description": str, "parameters": _SCHEMA, "parametersJsonSchema": dict}],
    "googleSearch": {"searchTypes": _all({}, "webSearch imageSearch")},
    **_all({}, "codeExecution urlContext"),
    "googleMaps": {"enableWidget": bool},
    "fileSearch": {"fileSearchStoreNames": [str], "topK": int, "metadataFilter": str},
    "computerUse": {
        "environment": str,
        "enablePromptInjectionDetection": bool,
        **_all([str], "excludedPredefinedFunctions disabledSafetyPolicies"),
    },
    "mcpServers": [{"name": str, "streamableHttpTransport": {"url": str, "headers": Named(_TEXT)}}],
}
_VOICE = {"prebuiltVoiceConfig": {"voiceName": str}}
_GENERATION_CONFIG = {
    **_all(_NUMBER, "temperature topP presencePenalty frequencyPenalty"),
    **_all(int, "topK maxOutputTokens candidateCount seed logprobs"),
    **_all(bool, "responseLogprobs enableEnhancedCivicAnswers"),
    **_all(str, "mediaResolution responseMimeType"),
    **_all([str], "stopSequences responseModalities"),
    "thinkingConfig": {"thinkingLevel": str, "thinkingBudget": int, "includeThoughts": bool},
    "responseSchema": _SCHEMA,
    "responseJsonSchema": dict,
    "imageConfig": _all(str, "aspectRatio imageSize"),
    "speechConfig": {
        "languageCode": str,
        "voiceConfig": _VOICE,
        "multiSpeakerVoiceConfig": {"speakerVoiceConfigs": [{"speaker": str, "voiceConfig": _VOICE}]},
    },
}
_GENERATE = {
    "systemInstruction": {"parts": [{"text": str}]},
    "contents": [{"role": str, "parts": [_PART]}],
    "tools": [_TOOL],
    "toolConfig": {
        "functionCallingConfig": {"mode": str, "allowedFunctionNames": [str]},
        "retrievalConfig": {"latLng": _all(_NUMBER, "latitude longitude")},
        "includeServerSideToolInvocations": bool,
    },
    "generationConfig": _GENERATION_CONFIG,
    "safetySettings": [_all(str, "category threshold")],
    "serviceTier": str,
    "labels": Named(str),
    "store": bool,
}
_INTERACTION_FIELDS = {
    *("input", "system_instruction", "tools", "response_format", "response_modalities", "safety_settings", "labels"),
    *("service_tier", "stream", "store", "background", "webhook_config", "previous_interaction_id", "environment"),
}
# The Python SDK refuses a step that lacks one of these, though an upstream may have sent it so.
_REQUIRED_BY_STEP = {
    **_all({"id", "arguments"}, "code_execution_call google_search_call url_context_call retrieval_call"),
    **_all({"id", "arguments"}, "tool_search_call"),
    **_all({"id"}, "file_search_call google_maps_call processing_call"),
    **_all({"call_id", "result"}, "code_execution_result google_search_result url_context_result function_result"),
    **_all({"call_id", "result"}, "google_maps_result mcp_server_tool_result"),
    **_all({"call_id"}, "file_search_result processing_result retrieval_result tool_search_result"),
    "function_call": {"id", "name", "arguments"},
    "mcp_server_tool_call": {"id", "name", "server_name", "arguments"},
}


def is_plain_model(model: str) -> bool:
    return quote(model, safe="") == model and ".." not in model


def generate_arguments(call: Call, spell: Callable[[str], str]) -> tuple[JsonObject, JsonObject, JsonObject]:
    """The model and contents, the config, and the extra body. `spell` gives the SDK's name for a field of the API."""
    known, extra = _split(call.body, _GENERATE)
    config = _spelled(known, _GENERATE, spell)
    contents = config.pop("contents", HISTORY_STAND_IN)
    match contents:
        case [{"role": "user", "parts": [{"text": str(text)} as part]}] if text and len(part) == 1:
            contents = text
    match config.get(spell("systemInstruction")):
        case {"parts": [{"text": str(text)}]} if text:
            config[spell("systemInstruction")] = text
    config |= config.pop(spell("generationConfig"), {})
    # The SDKs put the model into the URL as it is.
    return {"model": quote(call.request.model, safe=""), "contents": contents}, config, extra


def interaction_arguments(call: Call) -> tuple[JsonObject, JsonObject]:
    """The arguments and the extra body. Below the top level, the SDKs keep fields that they do not know."""
    body = call.body
    names = _INTERACTION_FIELDS | ({"agent", "agent_config"} if "agent" in body else {"model", "generation_config"})
    if not all(map(_is_whole, as_objects(body["input"]))):
        names -= {"input"}
    known = {name: value for name, value in body.items() if name in names}
    return known, {name: value for name, value in body.items() if name not in names}


def _is_whole(step: JsonObject) -> bool:
    stated = {name for name, value in step.items() if value is not None}
    are_typed = all("type" in as_object(item) for name in ("content", "summary") for item in as_list(step.get(name)))
    return are_typed and "type" in step and bool(stated >= _REQUIRED_BY_STEP.get(as_text(step["type"]), set()))


def _split(value: JsonObject, shape: JsonObject) -> tuple[JsonObject, JsonObject]:
    """The SDKs merge the objects of an extra body, but replace its lists. A schema stays in one piece."""
    known, extra = {}, {}
    for name, item in value.items():
        inner = shape.get(name)
        if inner is not None and _fits(item, inner):
            known[name] = item
        elif isinstance(inner, dict) and isinstance(item, dict) and inner is not _SCHEMA:
            fitting, extra[name] = _split(item, inner)
            known |= {name: fitting} if fitting else {}
        else:
            extra[name] = item
    return known, extra


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and bool(value) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, Named):
        # JavaScript's SDK copies these by assignment, which loses a key of that name.
        is_plain = isinstance(value, dict) and "__proto__" not in value
        return is_plain and all(_fits(item, shape.shape) for item in value.values())
    if isinstance(shape, dict):
        if not isinstance(value, dict) or (shape is _SCHEMA and ("type" in value) == ("anyOf" in value)):
            return False
        return all(name in shape and _fits(item, shape[name]) for name, item in value.items())
    if callable(shape) and not isinstance(shape, type):
        return bool(shape(value))
    return value is not None and isinstance(value, shape)


def _spelled(value: Any, shape: Any, spell: Callable[[str], str]) -> Any:
    if isinstance(shape, list):
        return [_spelled(item, shape[0], spell) for item in value]
    if isinstance(shape, Named):
        return {name: _spelled(item, shape.shape, spell) for name, item in value.items()}
    if isinstance(shape, dict):
        return {spell(name): _spelled(item, shape[name], spell) for name, item in value.items()}
    return File(value.name, "bytes") if isinstance(value, File) else value
