"""The settings that a GenerateContent body appears to state. `fit_settings` decides which of them hold."""

from typing import Any

from playground.gemini.declarations import camel_case
from playground.gemini.generate.media import MODALITIES
from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text, without_unset
from playground.transfer.readers.bodies.spelling import has_own_keys, snake_case

_AS_NAMED = (
    *("temperature", "top_p", "top_k", "max_output_tokens", "stop_sequences", "candidate_count", "seed"),
    *("presence_penalty", "frequency_penalty", "response_logprobs", "logprobs"),
)
_ENUMS = {"thinkingLevel", "mode", "responseModalities", "category", "threshold", "mediaResolution", "environment"}


def tidied(body: JsonObject) -> JsonObject:
    """As the playground writes what means the same: enums in capitals, one tool to an entry, all functions in one."""
    tidy: JsonObject = _with_capitals(body)
    if isinstance(text := tidy.get("systemInstruction"), str):
        tidy["systemInstruction"] = {"parts": [{"text": text}]}
    tools = as_list(tidy.get("tools"))
    if tools and tools == as_objects(tools):
        gathered: JsonObject = {"functionDeclarations": [], "mcpServers": []}
        others = []
        for name, options in (entry for tool in tools for entry in tool.items()):
            if name in gathered:
                gathered[name] += options
            else:
                others.append({name: options})
        tidy["tools"] = [{name: items} for name, items in gathered.items() if items] + others
    return without_unset(tidy)


def _with_capitals(value: Any, name: str = "") -> Any:
    if isinstance(value, list):
        return [_with_capitals(item, name) for item in value]
    if isinstance(value, dict) and not has_own_keys(name, value):
        return {key: _with_capitals(item, key) for key, item in value.items()}
    return value.upper() if name in _ENUMS and isinstance(value, str) else value


def offers(body: JsonObject) -> list[JsonObject]:
    config = as_object(body.get("generationConfig"))
    thinking, image = as_object(config.get("thinkingConfig")), as_object(config.get("imageConfig"))
    speech = as_object(config.get("speechConfig"))
    speakers = as_objects(_at(speech, "multiSpeakerVoiceConfig", "speakerVoiceConfigs"))
    instruction = as_objects(_at(body, "systemInstruction", "parts"))
    calling = as_object(_at(body, "toolConfig", "functionCallingConfig"))
    singles = {name: config.get(camel_case(name)) for name in _AS_NAMED} | {
        "system_instruction": as_text(instruction[0].get("text")) if instruction else "",
        "media_resolution": _word(config.get("mediaResolution"), "media_resolution_"),
        "civic_answers": config.get("enableEnhancedCivicAnswers"),
        "thinking_level": _word(thinking.get("thinkingLevel")),
        "thinking_budget": thinking.get("thinkingBudget"),
        "include_thoughts": thinking.get("includeThoughts"),
        "response_type": config.get("responseMimeType"),
        "response_modalities": [name for name in MODALITIES if name.upper() in config.get("responseModalities", ())],
        "aspect_ratio": image.get("aspectRatio"),
        "image_size": image.get("imageSize"),
        "voice": _voice(speech),
        "speakers": [{"speaker": each.get("speaker"), "voice": _voice(each)} for each in speakers],
        "speech_language": speech.get("languageCode"),
        "service_tier": body.get("serviceTier"),
        "safety": {
            _word(each.get("category"), "harm_category_"): _word(each.get("threshold"))
            for each in as_objects(body.get("safetySettings"))
        },
    }
    openapi = config.get("responseSchema")
    return [
        *({name: value} for name, value in singles.items()),
        {"schema": config.get("responseJsonSchema")} if openapi is None else _openapi(openapi),
        _tools(body),
        {"calling_mode": _word(calling.get("mode"))},
        {"allowed_functions": calling.get("allowedFunctionNames")},
    ]


def _openapi(schema: object) -> JsonObject:
    return {"schema": schema, "schema_dialect": "openapi"}


def _at(value: object, *names: str) -> Any:
    for name in names:
        value = as_object(value).get(name)
    return value


def _word(value: object, prefix: str = "") -> str:
    return as_text(value).lower().removeprefix(prefix)


def _voice(holder: JsonObject) -> Any:
    return _at(holder, "voiceConfig", "prebuiltVoiceConfig", "voiceName")


def _tools(body: JsonObject) -> JsonObject:
    functions, tools = [], []
    for name, options in (entry for tool in as_objects(body.get("tools")) for entry in tool.items()):
        if name == "functionDeclarations":
            functions += options
        elif name == "mcpServers":
            tools += [_mcp_server(server) for server in as_objects(options)]
        else:
            tools.append(_built_in(snake_case(name), as_object(options), body))
    return {"functions": functions, "tools": tools}


def _mcp_server(server: JsonObject) -> JsonObject:
    return {"type": "mcp_server", "name": server.get("name"), "url": _at(server, "streamableHttpTransport", "url")}


def _built_in(kind: str, options: JsonObject, body: JsonObject) -> JsonObject:
    tool = {snake_case(name): value for name, value in options.items()} | {"type": kind}
    match kind:
        case "google_search":
            tool["search_types"] = [snake_case(name) for name in as_object(options.get("searchTypes"))]
        case "google_maps":
            point = as_object(_at(body, "toolConfig", "retrievalConfig", "latLng"))
            tool |= {name: point.get(name) for name in ("latitude", "longitude")}
        case "computer_use":
            tool["environment"] = _word(options.get("environment"), "environment_")
    return without_unset(tool)
