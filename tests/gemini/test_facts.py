from decimal import Decimal

import pytest

from playground.gemini.facts import THINKING_LEVELS, Sampling, built_in_facts, built_in_models, normalise_model_id


@pytest.mark.parametrize("typed", ["gemini-3.5-flash", " models/gemini-3.5-flash\n", "models/ gemini-3.5-flash"])
def test_a_typed_id_is_the_same_as_the_clean_one(typed):
    assert normalise_model_id(typed) == "gemini-3.5-flash"


def test_a_model_has_its_own_facts_and_its_familys():
    facts = built_in_facts("gemini-3.5-flash-lite")
    assert (facts.known, facts.default_thinking_level, facts.input_price) == (True, "minimal", Decimal("0.3"))
    assert (facts.output_token_limit, facts.multiple_candidates, facts.penalties) == (65_536, False, False)
    assert facts.sampling is Sampling.IGNORED


def test_nothing_is_claimed_of_an_unknown_model():
    facts = built_in_facts("my-model")
    assert (facts.known, facts.display_name, facts.sampling) == (False, "my-model", Sampling.UNKNOWN)
    assert {facts.thinking_levels, facts.thinks, facts.penalties, facts.input_price} == {None}


def test_the_data_file_is_consistent():
    for facts in built_in_models().values():
        levels = facts.thinking_levels or ()
        assert levels == tuple(level for level in THINKING_LEVELS if level in levels), facts.id
        assert facts.default_thinking_level in (None, *levels), facts.id
        assert (facts.input_price is None) == (facts.output_price is None), facts.id


@pytest.mark.parametrize(
    ("model", "allowed"),
    [("gemini-2.5-pro", [-1, 128, 30_000]), ("gemini-2.5-flash", [-1, 0, 128]), ("gemini-2.5-flash-lite", [-1, 0])],
)
def test_budgets_follow_the_model(model, allowed):
    assert list(filter(built_in_facts(model).thinking_budget.allows, [-1, 0, 128, 30_000])) == allowed
