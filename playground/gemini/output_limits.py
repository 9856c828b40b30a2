"""How much a request may make a model write. Read from the merged body, since extra JSON can say so too."""

from collections.abc import Iterator
from dataclasses import replace

from playground.gemini.extra import field_of, spelling
from playground.gemini.json_types import JsonObject, as_object, as_text
from playground.gemini.seam import Request

_NAMES = {"contents": ("generationConfig", "maxOutputTokens"), "input": ("generation_config", "max_output_tokens")}


def output_limit_in(body: JsonObject) -> int | None:
    """It covers thinking, and all continuations of the answer."""
    return max(_numbers(body, "maxOutputTokens"), default=None)


def candidate_count(request: Request) -> int:
    return max(_numbers(request.body, "candidateCount"), default=1)


def asks_an_agent(request: Request) -> bool:
    """An agent takes no limit on its output."""
    return request.history_field == "input" and bool(field_of(request.body, "agent"))


def service_tier(body: JsonObject) -> str:
    return as_text(field_of(body, "serviceTier"))


def with_output_limit(request: Request, tokens: int) -> Request:
    config_name, limit_name = _NAMES[request.history_field]
    config = _without(as_object(field_of(request.body, config_name)), limit_name) | {limit_name: tokens}
    body = _without(request.body, config_name) | {config_name: config}
    return replace(request, body=body, replay=request.replay and with_output_limit(request.replay, tokens))


def _without(holder: JsonObject, name: str) -> JsonObject:
    return {key: value for key, value in holder.items() if spelling(key) != spelling(name)}


def _numbers(body: JsonObject, name: str) -> Iterator[int]:
    """Google takes either spelling of a field, and a number in quotes."""
    for key, value in as_object(field_of(body, "generationConfig")).items():
        if spelling(key) == spelling(name):
            try:
                number = int(float(value))
            except (TypeError, ValueError, OverflowError):
                continue
            if number > 0:
                yield number
