from dataclasses import dataclass, field, fields
from typing import Literal

from playground.gemini.facts import DEFAULT_MODEL
from playground.gemini.json_types import JsonObject, without_unset

JSON_TYPE = "application/json"
ENUM_TYPE = "text/x.enum"
PLAIN_TYPE = "text/plain"
DEEP_RESEARCH = "deep-research"


@dataclass(frozen=True)
class Settings:
    """All that shapes a request apart from its history. None and empty mean unset, and are not sent; zero is sent.

    Settings are copied into runs and shown to their readers, so they never hold a secret.
    """

    model: str = DEFAULT_MODEL
    protocol: str = "generate"
    stream: bool = True
    system_instruction: str = ""
    variables: dict[str, str] = field(default_factory=dict)
    """The declared names, with the values that `variables.filled` puts in place of `{{name}}`."""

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

    functions: list[JsonObject] = field(default_factory=list)
    """Declarations: `name`, `description`, and `parameters` (OpenAPI) or `parametersJsonSchema`."""
    calling_mode: str = ""
    """auto, any, none or validated."""
    allowed_functions: list[str] = field(default_factory=list)
    mock_results: JsonObject | None = None
    """What the playground answers by itself, by function name. Never sent as a setting."""
    mock_rounds: int | None = None

    tools: list[JsonObject] = field(default_factory=list)
    """Built-in tools, as the Interactions API takes them. An `mcp_server` has `secret`, an id, for `headers`."""

    response_modalities: list[str] = field(default_factory=list)
    """Of text, image, audio, video and document."""
    aspect_ratio: str = ""
    image_size: str = ""
    image_type: str = ""
    voice: str = ""
    speakers: list[dict[str, str]] = field(default_factory=list)
    """Each {"speaker": name, "voice": voice}. They take the place of `voice`."""
    speech_language: str = ""

    store: bool | None = None
    background: bool | None = None
    agent: str = ""
    """Takes the place of the model."""
    agent_kind: str = ""
    """dynamic, deep-research, or empty to send no agent config."""
    agent_options: JsonObject | None = None
    """The fields of a dynamic agent config."""
    visualization: str = ""
    collaborative_planning: bool | None = None
    webhook_uris: list[str] = field(default_factory=list)
    """They take the place of the registered webhooks, for this request."""
    webhook_inbox: bool | None = None
    """Adds the user's inbox to them. Its address is a secret, so only the request that is sent holds it."""
    webhook_metadata: JsonObject | None = None

    without_signatures: bool | None = None
    """Leave out the thought signatures of every earlier turn, in this run and in all that follow it."""

    def to_json(self) -> JsonObject:
        """What is set, in a form that `Settings(**…)` reads back."""
        values = {setting.name: getattr(self, setting.name) for setting in fields(self)}
        return without_unset(values | {"safety": self.safety or None, "variables": self.variables or None})
