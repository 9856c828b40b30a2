from collections import Counter
from dataclasses import replace
from decimal import Decimal

from playground.gemini.facts import ModelFacts
from playground.gemini.prices import estimate_cost
from playground.gemini.usage import Usage


def cost_at_most(facts: ModelFacts, usage: Usage, service_tier: str) -> Decimal | None:
    """Like `estimate_cost`, but None only for a model with no price. A gap must not make a priced model free."""
    cost = estimate_cost(facts, usage, service_tier)
    if cost is not None:
        return cost
    is_image = facts.image_price is not None and facts.image_price > (facts.output_price or 0)
    as_images = Counter({("output", "image" if is_image else "text"): usage.output})
    searches = usage.grounding if facts.search_price is not None else Counter[str]()
    return estimate_cost(facts, replace(usage, cached=0, by_modality=as_images, grounding=searches), service_tier)
