from decimal import Decimal

from playground.gemini.facts import ModelFacts
from playground.gemini.usage import Usage

LONG_PROMPT_TOKENS = 200_000
_TIER_FACTORS = {"flex": Decimal("0.5"), "priority": Decimal("1.8")}


def estimate_cost(facts: ModelFacts, usage: Usage, service_tier: str = "") -> Decimal | None:
    """The cost of one request in US dollars, or None when a price that it needs is unknown."""
    tokens = _token_cost(facts, usage)
    searches = _priced(usage.grounding["google_search"], facts.search_price)
    if tokens is None or searches is None:
        return None
    return tokens * _TIER_FACTORS.get(service_tier.lower().removeprefix("service_tier_"), 1) / 10**6 + searches / 1000


def _token_cost(facts: ModelFacts, usage: Usage) -> Decimal | None:
    # Images cost several times as much as text, so an image model's output cannot be priced as one number.
    if facts.image_price is not None and usage.output and not any(use == "output" for use, _ in usage.by_modality):
        return None
    input_price, output_price, cached_price = facts.input_price, facts.output_price, facts.cached_price
    if usage.input > LONG_PROMPT_TOKENS:
        input_price = _stated_or(facts.long_input_price, input_price)
        output_price = _stated_or(facts.long_output_price, output_price)
        cached_price = _stated_or(facts.long_cached_price, cached_price)
    cached, images = min(usage.cached, usage.input), min(usage.by_modality["output", "image"], usage.output)
    cached_cost, image_cost = _priced(cached, cached_price), _priced(images, facts.image_price)
    if input_price is None or output_price is None or cached_cost is None or image_cost is None:
        return None
    return (
        (usage.input - cached) * input_price + cached_cost + (usage.billed_output - images) * output_price + image_cost
    )


def _priced(count: int, price: Decimal | None) -> Decimal | None:
    if not count:
        return Decimal()
    return None if price is None else count * price


def _stated_or(price: Decimal | None, otherwise: Decimal | None) -> Decimal | None:
    return otherwise if price is None else price
