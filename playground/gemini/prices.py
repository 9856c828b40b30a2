from decimal import Decimal

from playground.gemini.facts import ModelFacts
from playground.gemini.usage import Usage

LONG_PROMPT_TOKENS = 200_000
_TIER_FACTORS = {"flex": Decimal("0.5"), "priority": Decimal("1.8")}


def estimate_cost(facts: ModelFacts, usage: Usage, service_tier: str = "") -> Decimal | None:
    """The cost of one request in US dollars, or None when a price that it needs is unknown."""
    # Usage does not say how much of the output was images, which cost several times as much as text.
    if facts.image_price is not None and usage.output:
        return None
    input_price, output_price, cached_price = facts.input_price, facts.output_price, facts.cached_price
    if usage.input > LONG_PROMPT_TOKENS:
        input_price = _stated_or(facts.long_input_price, input_price)
        output_price = _stated_or(facts.long_output_price, output_price)
        cached_price = _stated_or(facts.long_cached_price, cached_price)
    cached = min(usage.cached, usage.input)
    if input_price is None or output_price is None or (cached and cached_price is None):
        return None
    cost = (usage.input - cached) * input_price + cached * (cached_price or 0) + usage.billed_output * output_price
    return cost * _TIER_FACTORS.get(service_tier.lower().removeprefix("service_tier_"), 1) / 1_000_000


def _stated_or(price: Decimal | None, otherwise: Decimal | None) -> Decimal | None:
    return otherwise if price is None else price
