"""What Google refuses in a request's settings and tools."""

import math
import re

from playground.sandbox.catalog import Model
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.generate.messages import BUILT_IN_TOOLS

RANGES = {
    "temperature": (0, 2),
    "topP": (0, 1),
    "topK": (0, math.inf),
    "maxOutputTokens": (1, math.inf),
    "candidateCount": (1, 8),
    "presencePenalty": (-2, 2),
    "frequencyPenalty": (-2, 2),
    "logprobs": (0, 20),
}
MIME_TYPES = ("text/plain", "application/json", "text/x.enum")
FUNCTION_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.:-]{0,127}")
MAX_STOP_SEQUENCES = 5
MAX_FUNCTIONS = 512


def check_settings(body: Json, model: Model) -> None:
    config = body.get("generationConfig", {})
    _check_sampling(config, model)
    _check_thinking(config.get("thinkingConfig", {}), model)
    _check_output(config, model)
    _check_tools(body, model)
    categories = [setting.get("category") for setting in body.get("safetySettings", [])]
    if None in categories or len(set(categories)) < len(categories):
        raise Refusal("* GenerateContentRequest.safety_settings: each setting needs a category of its own.")
    if "cachedContent" in body:
        if body.keys() & {"systemInstruction", "tools", "toolConfig"}:
            raise Refusal(
                "CachedContent can not be used with GenerateContent request setting system_instruction, tools or "
                "tool_config."
            )
        raise Refusal("CachedContent not found (or permission denied)", 403)


def declarations(body: Json) -> list[Json]:
    return [function for tool in body.get("tools", []) for function in tool.get("functionDeclarations", [])]


def _check_sampling(config: Json, model: Model) -> None:
    for name, (low, high) in RANGES.items():
        if not low <= config.get(name, low) <= high:
            allowed = f"at least {low}" if high == math.inf else f"in the range [{low}, {high}]"
            raise Refusal(f"* GenerateContentRequest.generation_config: {name} must be {allowed}.")
    if len(config.get("stopSequences", [])) > MAX_STOP_SEQUENCES:
        raise Refusal(f"The number of stop_sequences must not exceed {MAX_STOP_SEQUENCES}.")
    if config.get("presencePenalty") or config.get("frequencyPenalty"):
        raise Refusal(f"Penalty is not enabled for models/{model.id}")
    if config.get("responseLogprobs") or config.get("logprobs"):
        raise Refusal(f"Logprobs is not enabled for models/{model.id}")
    if config.get("candidateCount", 1) > 1 and model.generation >= 3:
        raise Refusal(f"Multiple candidates is not enabled for models/{model.id}")


def _check_thinking(thinking: Json, model: Model) -> None:
    level, budget = thinking.get("thinkingLevel"), thinking.get("thinkingBudget")
    if (budget or thinking.get("includeThoughts")) and not model.thinks:
        raise Refusal(f"Thinking is not enabled for models/{model.id}")
    if level and budget is not None:
        raise Refusal("You can only set only one of thinking budget and thinking level.")
    if level and level.lower() not in model.levels:
        raise Refusal(f"Thinking level {level} is not supported for this model.")
    if budget not in (None, -1) and budget not in model.budgets:
        raise Refusal(
            f"The thinking budget {budget} is invalid. "
            f"Please choose a value between {model.budgets[0]} and {model.budgets[-1]}."
        )


def _check_output(config: Json, model: Model) -> None:
    mime_type = config.get("responseMimeType") or "text/plain"
    schemas = [config[name] for name in ("responseSchema", "responseJsonSchema") if name in config]
    if mime_type not in MIME_TYPES:
        raise Refusal(f"* GenerateContentRequest.generation_config: allowed mimetypes are {', '.join(MIME_TYPES)}.")
    if len(schemas) > 1:
        raise Refusal("response_schema and response_json_schema must not both be set.")
    if schemas and mime_type == "text/plain":
        raise Refusal("A response schema with a response mime type of 'text/plain' is unsupported.")
    if mime_type == "text/x.enum" and not (schemas and isinstance(schemas[0], dict) and schemas[0].get("enum")):
        raise Refusal("The response mime type 'text/x.enum' needs a response schema with an enum.")
    if {"voiceConfig", "multiSpeakerVoiceConfig"} <= config.get("speechConfig", {}).keys():
        raise Refusal("voice_config and multi_speaker_voice_config must not both be set.")
    if model.makes == "audio" and not config.get("responseModalities"):
        raise Refusal(f"The response modality TEXT is not supported by the model. models/{model.id} accepts: AUDIO")
    if "responseFormat" in config:
        raise Refusal("The sandbox does not simulate responseFormat. Use responseMimeType and responseJsonSchema.")


def _check_tools(body: Json, model: Model) -> None:
    functions = declarations(body)
    if len(functions) > MAX_FUNCTIONS:
        raise Refusal(f"At most {MAX_FUNCTIONS} function declarations can be specified.")
    names = set()
    for function in functions:
        name = function.get("name", "")
        if not FUNCTION_NAME.fullmatch(name):
            raise Refusal("Invalid function name. Must start with a letter or an underscore, and have no spaces.")
        if name in names:
            raise Refusal(f"Duplicate function declaration found: {name}")
        if "parameters" in function and "parametersJsonSchema" in function:
            raise Refusal(f"{name}: parameters and parameters_json_schema must not both be set.")
        schema = function.get("parameters") or function.get("parametersJsonSchema") or {}
        if schema.get("type", "object") not in ("object", "OBJECT"):
            raise Refusal(f"{name}: the parameters schema should be of type OBJECT.")
        names.add(name)

    config = body.get("toolConfig", {})
    calling = config.get("functionCallingConfig", {})
    mixes = config.get("includeServerSideToolInvocations")
    if calling and not functions and not mixes:
        raise Refusal("Function calling config is set without function_declarations.")
    if allowed := calling.get("allowedFunctionNames"):
        if calling.get("mode") not in ("ANY", "VALIDATED"):
            raise Refusal("Please set allowed_function_names only when function calling mode is ANY or VALIDATED.")
        if not names.issuperset(allowed):
            raise Refusal("allowed_function_names should be a subset of the declared function names.")
    if mixes and model.generation < 3:
        raise Refusal(f"include_server_side_tool_invocations is not enabled for models/{model.id}")
    if functions and not mixes and any(tool.keys() & BUILT_IN_TOOLS for tool in body["tools"]):
        raise Refusal(
            "Please enable tool_config.include_server_side_tool_invocations to use Built-in tools with Function "
            "calling."
        )
