from collections import Counter
from decimal import Decimal

import pytest

from playground.gemini.facts import ModelFacts, built_in_facts
from playground.gemini.prices import estimate_cost
from playground.gemini.usage import Usage

SEARCHES = Counter(google_search=3)
IMAGE = Counter({("output", "image"): 1120})


@pytest.mark.parametrize(
    ("model", "usage", "tier", "dollars"),
    [
        ("gemini-3.5-flash", Usage(input=105, cached=90, output=20, thinking=30), "", "0.000486"),
        ("gemini-3.5-flash", Usage(output=1_000_000), "standard", "9"),
        ("gemini-3.5-flash", Usage(output=1_000_000), "flex", "4.5"),
        ("gemini-3.5-flash", Usage(output=1_000_000), "PRIORITY", "16.2"),
        ("gemini-3.5-flash", Usage(input=1_000_000), "", "1.5"),
        ("gemini-3.5-flash", Usage(input=10, cached=99), "", "0.0000015"),
        ("gemini-3.1-pro-preview", Usage(input=200_000, output=1000), "", "0.412"),
        ("gemini-3.1-pro-preview", Usage(input=300_000, cached=100_000, output=1000), "", "0.858"),
        ("gemini-3.5-flash", Usage(output=1_000_000, grounding=SEARCHES), "flex", "4.542"),
        ("gemini-3-pro-image", Usage(output=1220, thinking=100, by_modality=IMAGE), "", "0.1368"),
        ("gemini-3-pro-image", Usage(output=100, by_modality=Counter({("output", "text"): 100})), "", "0.0012"),
    ],
)
def test_a_request_is_priced_by_kind_of_token_length_and_tier(model, usage, tier, dollars):
    assert estimate_cost(built_in_facts(model), usage, tier) == Decimal(dollars)


@pytest.mark.parametrize(
    ("model", "usage"),
    [
        ("my-model", Usage(input=1)),
        ("gemini-3.8-flash-tts", Usage(input=9, cached=5)),
        ("gemini-3-pro-image", Usage(input=9, output=1120)),
        ("gemini-3.5-flash", Usage(output=1120, by_modality=IMAGE)),
        ("gemini-2.5-pro", Usage(input=9, grounding=SEARCHES)),
    ],
)
def test_a_cost_that_cannot_be_known_is_not_guessed(model, usage):
    assert estimate_cost(built_in_facts(model), usage) is None


def test_free_is_not_unknown():
    assert estimate_cost(ModelFacts("local", input_price=Decimal(0), output_price=Decimal(0)), Usage(input=5)) == 0
