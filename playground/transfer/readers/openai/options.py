from django.utils.translation import gettext as _

from playground.gemini.facts import DEFAULT_MODEL
from playground.gemini.json_types import JsonObject, as_list, as_object, as_objects, as_text, without_unset
from playground.gemini.settings import JSON_TYPE, Settings
from playground.transfer.document import Document
from playground.transfer.readers.leftovers import note_left_out, numbers_in, unknown_names

_NUMBERS = {
    **{name: name for name in ("temperature", "top_p", "top_k", "seed", "presence_penalty", "frequency_penalty")},
    **dict.fromkeys(("max_tokens", "max_completion_tokens", "max_output_tokens"), "max_output_tokens"),
    "n": "candidate_count",
    "top_logprobs": "logprobs",
}
_READ = {
    *(*_NUMBERS, "model", "messages", "input", "instructions", "system", "stream", "stream_options", "stop", "tools"),
    *("functions", "tool_choice", "function_call", "response_format", "text", "reasoning", "reasoning_effort"),
    "logprobs",
}
_MODES = {"auto": "auto", "none": "none", "required": "any"}
_BUILT_IN = {"web_search": "google_search", "web_search_preview": "google_search", "code_interpreter": "code_execution"}


def settings_of(document: Document, body: JsonObject, system_instruction: str) -> Settings:
    note_left_out(document, unknown_names(body, _READ))
    stop = body.get("stop")
    effort = as_text(body.get("reasoning_effort")) or as_text(as_object(body.get("reasoning")).get("effort"))
    return Settings(
        model=_model(document, as_text(body.get("model"))),
        system_instruction=system_instruction,
        stream=body.get("stream") is not False,
        stop_sequences=list(filter(None, map(as_text, (stop, *as_list(stop))))),
        thinking_level="minimal" if effort == "none" else effort,
        response_logprobs=body.get("logprobs") is True or None,
        **numbers_in(document, body, _NUMBERS),
        **_tools(document, body),
        **_format(body),
    )


def _model(document: Document, stated: str) -> str:
    name = stated.strip().rpartition("/")[2]
    if name.startswith(("gemini", "gemma")):
        return name
    if name:
        message = _("“%(stated).100s” is not a Gemini model, so %(model)s is chosen instead.")
        document.note(message % {"stated": stated, "model": DEFAULT_MODEL})
    return DEFAULT_MODEL


def _tools(document: Document, body: JsonObject) -> JsonObject:
    stated = as_objects(body.get("tools")) + as_objects(body.get("functions"))
    kinds = [as_text(tool.get("type")) or "function" for tool in stated]
    note_left_out(document, (f"tools: {kind}" for kind in kinds if kind != "function" and kind not in _BUILT_IN))
    functions = [_declaration(tool) for tool, kind in zip(stated, kinds, strict=True) if kind == "function"]
    choice = body.get("tool_choice", body.get("function_call"))
    allowed = as_object(as_object(choice).get("allowed_tools")) or as_object(choice)
    named = (_unnested(each, "function").get("name") for each in (allowed, *as_objects(allowed.get("tools"))))
    names = list(filter(as_text, named))
    mode = ("validated" if allowed.get("mode") == "auto" else "any") if names else _MODES.get(as_text(choice), "")
    return {
        "functions": functions,
        "tools": [{"type": tool} for tool in dict.fromkeys(_BUILT_IN[kind] for kind in kinds if kind in _BUILT_IN)],
        "calling_mode": mode if functions else "",
        "allowed_functions": names,
    }


def _declaration(tool: JsonObject) -> JsonObject:
    function = _unnested(tool, "function")
    described = {name: function.get(name) for name in ("name", "description")}
    return without_unset(described | {"parametersJsonSchema": function.get("parameters") or None})


def _format(body: JsonObject) -> JsonObject:
    stated = as_object(body.get("response_format")) or as_object(as_object(body.get("text")).get("format"))
    if stated.get("type") not in ("json_schema", "json_object"):
        return {}
    return {"response_type": JSON_TYPE, "schema": as_object(_unnested(stated, "json_schema").get("schema")) or None}


def _unnested(holder: JsonObject, name: str) -> JsonObject:
    """Chat Completions nests under a name what Responses has flat."""
    return as_object(holder.get(name)) or holder
