"""Turns a checked request into a protocol-neutral question."""

from typing import Any

from playground.sandbox.catalog import Model
from playground.sandbox.errors import Json
from playground.sandbox.generate.check_contents import is_prompt, parts_with
from playground.sandbox.generate.check_settings import declarations
from playground.sandbox.script.directive import split_directive
from playground.sandbox.script.question import Attachment, Format, Function, Question, Result

# Only the start of a prompt shapes the reply, which bounds every search through it.
PROMPT_CHARACTERS = 4_000
FORMATS: dict[str, Format] = {"application/json": "json", "text/x.enum": "enum"}


def read_question(body: Json, model: Model, fallback_seed: int) -> Question:
    config = body.get("generationConfig", {})
    thinking = config.get("thinkingConfig", {})
    calling = body.get("toolConfig", {}).get("functionCallingConfig", {})
    prompts = [content for content in body["contents"] if is_prompt(content)]
    parts = prompts[-1]["parts"] if prompts else []
    text, directive = split_directive("\n".join(part["text"] for part in parts if "text" in part))
    results = [part["functionResponse"] for part in parts_with(body["contents"][-1], "functionResponse")]
    budget = thinking.get("thinkingBudget", -1)
    return Question(
        model=model,
        text=text.strip()[:PROMPT_CHARACTERS],
        directive=directive,
        seed=config.get("seed", fallback_seed) if directive.seed is None else directive.seed,
        turn=len(prompts),
        instructed="systemInstruction" in body,
        attachments=[_attachment(media) for part in parts if (media := part.get("inlineData") or part.get("fileData"))],
        format=FORMATS.get(config.get("responseMimeType", ""), "markdown"),
        schema=_schema(config, "responseSchema", "responseJsonSchema"),
        functions=_callable_functions(body, calling),
        must_call=calling.get("mode") == "ANY",
        results=[Result(result["name"], result.get("response", {})) for result in results],
        thinking_level=thinking.get("thinkingLevel", "").lower() or None,
        thinking_budget=None if budget == -1 else budget,
        show_thoughts=thinking.get("includeThoughts", False),
        stop_sequences=config.get("stopSequences", []),
        max_tokens=config.get("maxOutputTokens"),
    )


def _attachment(media: Json) -> Attachment:
    return Attachment(media.get("mimeType", ""), media.get("data", b""), media.get("fileUri"))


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
