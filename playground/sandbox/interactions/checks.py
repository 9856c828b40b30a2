"""What Google refuses in the settings of a create."""

import math
from collections import Counter

from playground.sandbox.catalog import MODELS, Model
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.generate.check_settings import FUNCTION_NAME, MAX_STOP_SEQUENCES
from playground.sandbox.interactions.errors import NamedRefusal

RANGES = {"temperature": (0, 2), "top_p": (0, 1), "max_output_tokens": (1, math.inf), "seed": (-(2**31), 2**31 - 1)}
AGENT_RATE = 25


def model_of(body: Json) -> Model:
    """The model that answers. Any agent id is taken, and behaves as a model of that name."""
    if bool(body.get("model")) == bool(body.get("agent")):
        raise Refusal("Exactly one of 'model' and 'agent' must be set.")
    if body.get("agent"):
        return Model(body["agent"][:200], 3, AGENT_RATE)
    name = body["model"].removeprefix("models/")
    if name not in MODELS:
        raise NamedRefusal("model_not_found", f"Model '{name[:200]}' not found.", 404)
    return MODELS[name]


def tools_of(body: Json, kind: str) -> list[Json]:
    return [tool for tool in body.get("tools", []) if tool["type"] == kind]


def formats_of(body: Json) -> dict[str, Json]:
    given = body.get("response_format", [])
    return {entry["type"]: entry for entry in (given if isinstance(given, list) else [given])}


def tool_choice_of(body: Json) -> tuple[str, list[str]]:
    """The calling mode, and the names that it is limited to."""
    choice = body.get("generation_config", {}).get("tool_choice", "auto")
    allowed: Json = {"mode": choice} if isinstance(choice, str) else choice.get("allowed_tools", {})
    return allowed.get("mode", "auto"), allowed.get("tools", [])


def is_research(body: Json) -> bool:
    return "deep-research" in body.get("agent", "") or body.get("agent_config", {}).get("type") == "deep-research"


def check_settings(body: Json, model: Model) -> None:
    if body.get("background") and body.get("store") is False:
        raise Refusal("'background' requires 'store' to be true.")
    if body.get("agent"):
        _check_agent(body)
    elif "agent_config" in body:
        raise Refusal("'agent_config' can only be set with 'agent'.")
    _check_generation(body.get("generation_config", {}), model)
    _check_functions(body)
    text = formats_of(body).get("text", {})
    if "schema" in text and text.get("mime_type", body.get("response_mime_type")) != "application/json":
        raise Refusal("A schema in 'response_format' requires the mime_type 'application/json'.")


def _check_agent(body: Json) -> None:
    if "generation_config" in body:
        raise Refusal("'generation_config' can only be set with 'model'. Use 'agent_config' with an agent.")
    if not body.get("background"):
        raise Refusal("background=true is required for agent interactions.")
    if is_research(body) and tools_of(body, "function"):
        raise Refusal("Custom function tools are not supported by the Deep Research agent.")
    if is_research(body) and formats_of(body).get("text", {}).get("mime_type") == "application/json":
        raise Refusal("Structured output is not supported by the Deep Research agent.")


def _check_generation(config: Json, model: Model) -> None:
    for name, (low, high) in RANGES.items():
        if not low <= config.get(name, low) <= high:
            raise Refusal(f"'generation_config.{name}' must be in the range [{low}, {high}].")
    if len(config.get("stop_sequences", [])) > MAX_STOP_SEQUENCES:
        raise Refusal(f"The number of stop_sequences must not exceed {MAX_STOP_SEQUENCES}.")
    # A model that takes only a budget on GenerateContent takes any level here.
    level = config.get("thinking_level")
    if level and model.levels and level not in model.levels:
        raise Refusal(f"'{level}' is not a supported thinking level for this model.")


def _check_functions(body: Json) -> None:
    functions = tools_of(body, "function")
    names = Counter(function["name"] for function in functions)
    for function in functions:
        name = function["name"]
        if not FUNCTION_NAME.fullmatch(name):
            raise Refusal("Invalid function name. Must start with a letter or an underscore, and have no spaces.")
        if names[name] > 1:
            raise Refusal(f"Duplicate function declaration found: {name}")
        if function.get("parameters", {}).get("type", "object") != "object":
            raise Refusal(f"{name}: the parameters schema should be of type 'object'.")
    if not set(tool_choice_of(body)[1]) <= names.keys():
        raise Refusal("'allowed_tools' should be a subset of the declared function names.")
