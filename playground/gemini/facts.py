"""What is known about a model. Facts only advise: any id can be sent with any setting."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

DEFAULT_MODEL = "gemini-3.5-flash"
THINKING_LEVELS = ("minimal", "low", "medium", "high", "xhigh")


class Sampling(StrEnum):
    """What a model does with temperature, top P and top K."""

    OBEYED = "obeyed"
    IGNORED = "ignored"
    UNCERTAIN = "uncertain"
    UNKNOWN = "unknown"


class BudgetRange(NamedTuple):
    minimum: int
    maximum: int
    can_be_off: bool

    def allows(self, budget: int) -> bool:
        """-1 lets the model decide, and 0 turns thinking off."""
        return budget == -1 or (budget == 0 and self.can_be_off) or self.minimum <= budget <= self.maximum


@dataclass(frozen=True)
class ModelFacts:
    """None means unknown. Prices are US dollars per million tokens; `long_` ones apply to prompts over 200k tokens."""

    id: str
    display_name: str = ""
    known: bool = False
    input_token_limit: int | None = None
    output_token_limit: int | None = None
    thinks: bool | None = None
    thinking_levels: tuple[str, ...] | None = None
    default_thinking_level: str | None = None
    thinking_budget: BudgetRange | None = None
    sampling: Sampling = Sampling.UNKNOWN
    multiple_candidates: bool | None = None
    penalties: bool | None = None
    logprobs: bool | None = None
    input_price: Decimal | None = None
    output_price: Decimal | None = None
    cached_price: Decimal | None = None
    long_input_price: Decimal | None = None
    long_output_price: Decimal | None = None
    long_cached_price: Decimal | None = None
    image_price: Decimal | None = None
    search_price: Decimal | None = None
    """Per thousand Google Search queries."""

    def overlaid(self, stated: Mapping[str, Any] | None) -> "ModelFacts":
        """These facts with another source's on top, given as JSON values. None is a source that lacks the model."""
        if stated is None:
            return self
        return replace(self, known=True, **{name: _read_fact(name, value) for name, value in stated.items()})


def _read_fact(name: str, value: Any) -> Any:
    if value is None:
        return None
    if name.endswith("_price"):
        return Decimal(str(value))
    if name == "thinking_levels":
        return tuple(value)
    if name == "thinking_budget":
        return BudgetRange(*value)
    return Sampling(value) if name == "sampling" else value


def normalise_model_id(text: str) -> str:
    return text.strip().removeprefix("models/").strip()


@cache
def built_in_models() -> Mapping[str, ModelFacts]:
    data = tomllib.loads(files("playground.gemini").joinpath("facts.toml").read_text(encoding="utf-8"))
    models = {}
    for model_id, stated in data["models"].items():
        family = data["families"][stated.pop("family")]
        models[model_id] = ModelFacts(model_id).overlaid(data["every_model"] | family | stated)
    return models


def built_in_facts(model_id: str) -> ModelFacts:
    return built_in_models().get(model_id) or ModelFacts(model_id, display_name=model_id)
