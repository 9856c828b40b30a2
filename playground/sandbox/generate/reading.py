"""Turns a checked request into a protocol-neutral question."""

from typing import Any

from playground.sandbox.catalog import Model
from playground.sandbox.errors import Json
from playground.sandbox.files.store import FileStore
from playground.sandbox.generate.check_contents import is_prompt, parts_with
from playground.sandbox.generate.check_settings import declarations
from playground.sandbox.generate.reading_media import read_attachments, read_output
from playground.sandbox.generate.reading_tools import read_tools
from playground.sandbox.script.directive import split_directive
from playground.sandbox.script.question import Format, Function, Question, Result

# Only the start of a prompt shapes the reply, which bounds every search through it.
PROMPT_CHARACTERS = 4_000
FORMATS: dict[str, Format] = {"application/json": "json", "text/x.enum": "enum"}


def read_question(body: Json, model: Model, fallback_seed: int, files: FileStore, streamed: bool) -> Question:
    config = body.get("generationConfig", {})
    thinking = config.get("thinkingConfig", {})
    calling = body.get("toolConfig", {}).get("functionCallingConfig", {})
    prompts = [content for content in body["contents"] if is_prompt(content)]
    parts = prompts[-1]["parts"] if prompts else []
    text, directive = split_directive("\n".join(part["text"] for part in parts if "text" in part))
    results = [part["functionResponse"] for part in parts_with(body["contents"][-1], "functionResponse")]
    history = [part for content in body["contents"] for part in content["parts"]]
    # A file that has expired is refused wherever in the conversation it is.
    images = [file.data for file in read_attachments(history, config, files) if file.mime_type.startswith("image/")]
    budget = thinking.get("thinkingBudget", -1)
    return Question(
        model=model,
        text=text.strip()[:PROMPT_CHARACTERS],
        directive=directive,
        seed=config.get("seed", fallback_seed) if directive.seed is None else directive.seed,
        turn=len(prompts),
        instructed="systemInstruction" in body,
        attachments=read_attachments(parts, config, files),
        format=FORMATS.get(config.get("responseMimeType", ""), "markdown"),
        schema=_schema(config, "responseSchema", "responseJsonSchema"),
        functions=_callable_functions(body, calling),
        must_call=calling.get("mode") == "ANY",
        results=[_result(result, files) for result in results],
        thinking_level=thinking.get("thinkingLevel", "").lower() or None,
        thinking_budget=None if budget == -1 else budget,
        show_thoughts=thinking.get("includeThoughts", False),
        stop_sequences=config.get("stopSequences", []),
        max_tokens=config.get("maxOutputTokens"),
        tools=read_tools(body),
        output=read_output(config),
        streamed=streamed,
        rounds=_rounds(body["contents"]),
        last_image=images[-1] if images else b"",
    )


def _result(result: Json, files: FileStore) -> Result:
    value = result.get("response", {})
    return Result(result["name"], value, read_attachments(result.get("parts", []), {}, files), "error" in value)


def _rounds(contents: list[Json]) -> list[list[str]]:
    rounds: list[list[str]] = []
    for content in contents:
        if is_prompt(content):
            rounds = []
        elif calls := parts_with(content, "functionCall"):
            rounds.append([part["functionCall"]["name"] for part in calls])
    return rounds


def _callable_functions(body: Json, calling: Json) -> list[Function]:
    if calling.get("mode") == "NONE":
        return []
    allowed = set(calling.get("allowedFunctionNames", []))
    return [
        Function(function["name"], _schema(function, "parameters", "parametersJsonSchema"))
        for function in declarations(body)
        if not allowed or function["name"] in allowed
    ]


def _schema(holder: Json, openapi_field: str, json_schema_field: str) -> Any:
    return _from_openapi(holder[openapi_field]) if openapi_field in holder else holder.get(json_schema_field)


def _from_openapi(schema: Json) -> Json:
    converted = dict(schema)
    if "type" in schema:
        converted["type"] = schema["type"].lower()
    if "items" in schema:
        converted["items"] = _from_openapi(schema["items"])
    if "anyOf" in schema:
        converted["anyOf"] = [_from_openapi(branch) for branch in schema["anyOf"]]
    if "properties" in schema:
        converted["properties"] = {name: _from_openapi(child) for name, child in schema["properties"].items()}
    return converted
