import re

from django.utils.translation import gettext as _

from playground.gemini.facts import DEFAULT_MODEL, built_in_facts, normalise_model_id
from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text
from playground.gemini.settings import DEEP_RESEARCH, PLAIN_TYPE, Settings
from playground.transfer.document import Document
from playground.transfer.readers.leftovers import note_left_out, numbers_in, unknown_names

_NUMBERS = {
    "temperature": "temperature",
    "topP": "top_p",
    "topK": "top_k",
    "maxOutputTokens": "max_output_tokens",
    "candidateCount": "candidate_count",
    "thinkingBudget": "thinking_budget",
}
_TOOLS = {
    "enableBrowseAsATool": "url_context",
    "enableCodeExecution": "code_execution",
    "enableGoogleMaps": "google_maps",
}
_READ = {
    *(*_NUMBERS, *_TOOLS, "model", "safetySettings", "responseMimeType", "responseSchema", "responseModalities"),
    *("thinkingLevel", "outputResolution", "enableSearchAsATool", "googleSearch", "enableImageSearch"),
    "enableEnhancedCivicAnswers",
}
# They are in most files, and nothing is lost while they are off.
_SWITCHES = {
    *("enableAutoFunctionResponse", "enableAgentThinkingSummariesControl", "enableAgentVisualizationControl"),
    *("enableAgentCollaborativePlanningControl", "enableWordTimestamps", "enableSpeakerDiarization"),
    "enablePolishedTranscript",
}
_SAFETY_CATEGORIES = ("harassment", "hate_speech", "sexually_explicit", "dangerous_content", "jailbreak")


def settings_of(document: Document, prompt: JsonObject, shows_thoughts: bool) -> Settings:
    stated = as_object(prompt.get("runSettings"))
    model = normalise_model_id(as_text(stated.get("model"))) or DEFAULT_MODEL
    values = numbers_in(document, stated, _NUMBERS) | _output(stated, model)
    if level := _thinking_level(stated, model):
        values |= {"thinking_level": level, "thinking_budget": None}
    elif built_in_facts(model).thinks is False:
        values["thinking_budget"] = None
    if "environmentMode" in stated or model.startswith(("antigravity", DEEP_RESEARCH)):
        values |= {"protocol": "interactions", "agent": model}
        model = DEFAULT_MODEL
    if any(rule.get("transform") for rule in as_objects(stated.get("networkAllowlistRules"))):
        document.note(_("The headers of the agent's network rules were dropped, as they may hold a key."))
    note_left_out(document, (name for name in unknown_names(stated, _READ) if stated[name] or name not in _SWITCHES))
    return Settings(
        model=model,
        system_instruction=_instruction(prompt.get("systemInstruction")),
        include_thoughts=shows_thoughts or None,
        civic_answers=stated.get("enableEnhancedCivicAnswers") is True or None,
        safety=_safety(document, stated),
        tools=_tools(stated),
        **values,
    )


def _instruction(value: object) -> str:
    holders = [as_object(value), *as_objects(as_object(value).get("parts"))]
    return as_text(value) or "\n\n".join(filter(None, (as_text(holder.get("text")) for holder in holders)))


def _thinking_level(stated: JsonObject, model: str) -> str:
    """Files hold a level beside a budget, whichever of them the model takes."""
    level = as_text(stated.get("thinkingLevel")).lower().removeprefix("thinking_")
    return "" if built_in_facts(model).thinking_levels == () or "unspecified" in level else level


def _output(stated: JsonObject, model: str) -> JsonObject:
    modalities = [as_text(name).lower() for name in as_list(stated.get("responseModalities"))]
    makes_images = "image" in modalities or re.search("image|banana", model)
    response_type, schema = as_text(stated.get("responseMimeType")), as_object(stated.get("responseSchema")) or None
    return {
        "response_modalities": modalities,
        "image_size": as_text(stated.get("outputResolution")) if makes_images else "",
        "response_type": "" if response_type == PLAIN_TYPE and not schema else response_type,
        "schema": schema,
        "schema_dialect": "openapi" if schema else "json",
    }


def _safety(document: Document, stated: JsonObject) -> dict[str, str]:
    thresholds = {
        as_text(each.get("category")).lower().removeprefix("harm_category_"): as_text(each.get("threshold")).lower()
        for each in as_objects(stated.get("safetySettings"))
    }
    note_left_out(document, (f"safetySettings: {name}" for name in thresholds if name not in _SAFETY_CATEGORIES))
    return {name: value for name, value in thresholds.items() if name in _SAFETY_CATEGORIES and "unspec" not in value}


def _tools(stated: JsonObject) -> list[JsonObject]:
    tools: list[JsonObject] = [{"type": tool} for name, tool in _TOOLS.items() if stated.get(name)]
    searches = stated.get("enableSearchAsATool", "googleSearch" in stated)
    if stated.get("enableImageSearch"):
        return [{"type": "google_search", "search_types": ["web_search"] * bool(searches) + ["image_search"]}, *tools]
    return [{"type": "google_search"}, *tools] if searches else tools
