"""The settings that an Interactions body appears to state. `fit_settings` decides which of them hold."""

from playground.gemini.interactions.contents import MEDIA_TYPES, listed
from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text, without_unset
from playground.gemini.settings import DEEP_RESEARCH

_AS_NAMED = ("temperature", "top_p", "max_output_tokens", "stop_sequences", "seed", "thinking_level")


def offers(body: JsonObject) -> list[JsonObject]:
    config, agent_config = as_object(body.get("generation_config")), as_object(body.get("agent_config"))
    summaries = (agent_config if "agent" in body else config).get("thinking_summaries")
    singles = {name: config.get(name) for name in _AS_NAMED}
    singles |= {name: body.get(name) for name in ("system_instruction", "service_tier", "store", "background")}
    singles |= {name: agent_config.get(name) for name in ("visualization", "collaborative_planning")}
    singles["include_thoughts"] = summaries == "auto" or None
    singles["safety"] = {
        as_text(each.get("type")): each.get("threshold") for each in as_objects(body.get("safety_settings"))
    }
    return [
        _agent(as_text(body.get("agent")), agent_config),
        *({name: value} for name, value in singles.items()),
        _speech(as_objects(config.get("speech_config"))),
        _formats(body),
        _tools(as_objects(body.get("tools"))),
        _tool_choice(config.get("tool_choice")),
    ]


def _agent(agent: str, config: JsonObject) -> JsonObject:
    kind = config.get("type") or (DEEP_RESEARCH if agent.startswith(DEEP_RESEARCH) else "")
    options = {name: value for name, value in config.items() if name != "type"} if kind == "dynamic" else None
    return {"agent": agent, "agent_kind": kind, "agent_options": options or None}


def _speech(voices: list[JsonObject]) -> JsonObject:
    first = voices[0] if voices else {}
    speakers = [{"speaker": each["speaker"], "voice": each.get("voice")} for each in voices if "speaker" in each]
    chosen = {"speakers": speakers} if speakers else {"voice": first.get("voice")}
    return chosen | {"speech_language": first.get("language")}


def _formats(body: JsonObject) -> JsonObject:
    formats = {as_text(each.get("type")): each for each in listed(body.get("response_format"))}
    text, image = formats.get("text", {}), formats.get("image", {})
    asked = list(formats)
    if "document" in body.get("response_modalities", ()):
        asked = body["response_modalities"]
    elif asked == ["text"] and len(text) > 1:
        asked = []
    return {
        "response_modalities": [name for name in ("text", *MEDIA_TYPES) if name in asked],
        "response_type": text.get("mime_type"),
        "schema": text.get("schema"),
        "aspect_ratio": (image or formats.get("video", {})).get("aspect_ratio"),
        "image_size": image.get("image_size"),
        "image_type": image.get("mime_type"),
    }


def _tools(tools: list[JsonObject]) -> JsonObject:
    return {
        "functions": [_declaration(tool) for tool in tools if tool.get("type") == "function"],
        "tools": [_built_in(tool) for tool in tools if tool.get("type") != "function"],
    }


def _declaration(tool: JsonObject) -> JsonObject:
    named = {name: tool.get(name) for name in ("name", "description")}
    return without_unset(named | {"parametersJsonSchema": tool.get("parameters")})


def _built_in(tool: JsonObject) -> JsonObject:
    # In settings, `secret` would name the saved headers of someone here.
    return {name: value for name, value in tool.items() if name != "secret"}


def _tool_choice(choice: object) -> JsonObject:
    allowed = as_object(as_object(choice).get("allowed_tools"))
    return {"calling_mode": as_text(choice) or allowed.get("mode"), "allowed_functions": allowed.get("tools")}
