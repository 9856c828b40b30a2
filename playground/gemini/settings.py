from dataclasses import dataclass, field, fields
from typing import Literal

from playground.gemini.facts import DEFAULT_MODEL
from playground.gemini.json_types import JsonObject, without_unset

JSON_TYPE = "application/json"
ENUM_TYPE = "text/x.enum"
PLAIN_TYPE = "text/plain"


@dataclass(frozen=True)
class Settings:
    """All that shapes a request apart from its history. None and empty mean unset, and are not sent; zero is sent.

    Settings are copied into runs and shown to their readers, so they never hold a secret.
    """

    model: str = DEFAULT_MODEL
    protocol: str = "generate"
    stream: bool = True
    system_instruction: str = ""

    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    max_output_tokens: int | None = None
    stop_sequences: list[str] = field(default_factory=list)
    candidate_count: int | None = None
    seed: int | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    response_logprobs: bool | None = None
    logprobs: int | None = None
    media_resolution: str = ""
    civic_answers: bool | None = None

    thinking_level: str = ""
    thinking_budget: int | None = None
    include_thoughts: bool | None = None

    response_type: str = ""
    schema: JsonObject | None = None
    schema_dialect: Literal["json", "openapi"] = "json"

    safety: dict[str, str] = field(default_factory=dict)
    """A threshold for each category that has one, such as {"harassment": "block_only_high"}."""
    service_tier: str = ""
    extra: JsonObject | None = None

    without_signatures: bool = False
    """Leave out the thought signatures of every earlier turn, in this run and in all that follow it."""

    def to_json(self) -> JsonObject:
        """What is set, in a form that `Settings(**…)` reads back."""
        values = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        return without_unset(values | {"safety": self.safety or None})
