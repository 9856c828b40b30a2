"""Functions and built-in tools. Settings hold the latter as the Interactions API takes them."""

from collections.abc import Iterator

from playground.gemini.facts import built_in_facts
from playground.gemini.json_types import JsonObject, without_unset
from playground.gemini.seam import Secrets
from playground.gemini.settings import Settings

_PLACED_OPTIONS = {
    "google_search": {"search_types"},
    "code_execution": set(),
    "url_context": set(),
    "google_maps": {"enable_widget", "latitude", "longitude"},
    "file_search": {"file_search_store_names", "top_k", "metadata_filter"},
    "computer_use": {
        *("environment", "excluded_predefined_functions"),
        *("enable_prompt_injection_detection", "disabled_safety_policies"),
    },
    "mcp_server": {"name", "url", "secret"},
}
_SEARCH_TYPES = {"web_search": "webSearch", "image_search": "imageSearch"}
_MODES_THAT_TAKE_NAMES = ("any", "validated")


def tool_fields(settings: Settings, secrets: Secrets) -> JsonObject:
    """A request's `tools` and `toolConfig`."""
    built_in = [entry for tool in settings.tools if (entry := _built_in(tool))]
    if servers := [_mcp_server(tool, secrets) for tool in settings.tools if tool["type"] == "mcp_server"]:
        built_in.append({"mcpServers": servers})
    declared = [{"functionDeclarations": settings.functions}] if settings.functions else []
    config = {
        # Google refuses a calling mode when no function is declared.
        "functionCallingConfig": _calling_config(settings) if declared else None,
        "retrievalConfig": _location(settings.tools),
        "includeServerSideToolInvocations": True if declared and built_in and _mixes_tools(settings.model) else None,
    }
    return without_unset({"tools": declared + built_in, "toolConfig": without_unset(config) or None})


def unplaced_tools(settings: Settings) -> Iterator[str]:
    if settings.functions and settings.allowed_functions and settings.calling_mode not in _MODES_THAT_TAKE_NAMES:
        yield "allowed_functions"
    for tool in settings.tools:
        kind = tool["type"]
        if kind not in _PLACED_OPTIONS:
            yield f"tools.{kind}"
            continue
        options = [name for name in without_unset(tool) if name != "type" and name not in _PLACED_OPTIONS[kind]]
        options += [name for name in tool.get("search_types") or () if name not in _SEARCH_TYPES]
        yield from (f"tools.{kind}.{name}" for name in options)


def _built_in(tool: JsonObject) -> JsonObject | None:
    match tool["type"]:
        case "google_search":
            return _search(tool.get("search_types") or [])
        case "code_execution":
            return {"codeExecution": {}}
        case "url_context":
            return {"urlContext": {}}
        case "google_maps":
            return {"googleMaps": without_unset({"enableWidget": tool.get("enable_widget")})}
        case "file_search":
            options = {
                "fileSearchStoreNames": tool.get("file_search_store_names"),
                "topK": tool.get("top_k"),
                "metadataFilter": tool.get("metadata_filter"),
            }
            return {"fileSearch": without_unset(options)}
        case "computer_use":
            options = {
                "environment": f"ENVIRONMENT_{(tool.get('environment') or 'browser').upper()}",
                "excludedPredefinedFunctions": tool.get("excluded_predefined_functions"),
                "enablePromptInjectionDetection": tool.get("enable_prompt_injection_detection"),
                "disabledSafetyPolicies": [policy.upper() for policy in tool.get("disabled_safety_policies") or ()],
            }
            return {"computerUse": without_unset(options)}
    return None


def _search(types: list[str]) -> JsonObject | None:
    if not types:
        return {"googleSearch": {}}
    placed: JsonObject = {_SEARCH_TYPES[name]: {} for name in types if name in _SEARCH_TYPES}
    # Whoever asked for enterprise search alone did not ask for their queries to go to the public one.
    return {"googleSearch": {"searchTypes": placed}} if placed else None


def _mcp_server(tool: JsonObject, secrets: Secrets) -> JsonObject:
    transport = {"url": tool.get("url"), "headers": dict(secrets.get(tool.get("secret", ""), {})) or None}
    return without_unset({"name": tool.get("name"), "streamableHttpTransport": without_unset(transport)})


def _calling_config(settings: Settings) -> JsonObject | None:
    names = settings.allowed_functions if settings.calling_mode in _MODES_THAT_TAKE_NAMES else None
    return without_unset({"mode": settings.calling_mode.upper(), "allowedFunctionNames": names}) or None


def _location(tools: list[JsonObject]) -> JsonObject | None:
    maps = next((tool for tool in tools if tool["type"] == "google_maps"), {})
    point = without_unset({"latitude": maps.get("latitude"), "longitude": maps.get("longitude")})
    return {"latLng": point} if point else None


def _mixes_tools(model: str) -> bool:
    """Models before Gemini 3 refuse the field that allows it. They are the ones known to have no thinking levels."""
    return built_in_facts(model).thinking_levels != ()
