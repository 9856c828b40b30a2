"""The composer's estimate. It starts from the last reply's reported tokens, so a long history costs no more."""

from collections.abc import Iterable
from contextlib import suppress

from django.core.cache import cache
from django.core.exceptions import ValidationError

from playground.files.models import Attachment
from playground.gemini.estimates import LINK_TOKENS, estimate_tokens
from playground.gemini.facts import ModelFacts
from playground.gemini.media import reference_to
from playground.gemini.settings import Settings
from playground.inspector.tokens import Count
from playground.runs.branches import files_of, history_up_to
from playground.runs.ledger.reserving import sizes_of
from playground.runs.models import Run, Turn
from playground.runs.variables import filled_to_send, filled_to_show

REMEMBERED_SECONDS = 3600


def draft_size(
    settings: Settings, facts: ModelFacts, tip: Turn | None, prompt: str, files: Iterable[Attachment]
) -> Count:
    prompt = filled_to_show(prompt, settings.variables)
    tokens = _history_tokens(tip, settings) + _standing_tokens(settings) + estimate_tokens(prompt, {})
    for file in files:
        tokens += LINK_TOKENS if file.uri else estimate_tokens({"data": reference_to(file.pk)}, sizes_of([file]))
    return Count(tokens, facts.input_token_limit)


def _standing_tokens(settings: Settings) -> int:
    """What every request repeats."""
    instruction = filled_to_show(settings.system_instruction, settings.variables)
    return estimate_tokens([instruction, settings.functions, settings.schema or ""], {})


def _history_tokens(tip: Turn | None, settings: Settings) -> int:
    if tip is None:
        return 0
    if reported := _reported(tip.pk):
        return reported
    # A reply that is running or has failed has reported nothing, but the one before it usually has.
    prompt = tip.parent
    if prompt and prompt.parent_id and not settings.variables and (reported := _reported(prompt.parent_id)):
        return reported + estimate_tokens(
            [prompt.content, tip.content], sizes_of(files_of([prompt.pk])[prompt.pk].values())
        )
    if settings.variables:
        return _estimated(tip, settings)
    key = f"history-tokens:{tip.pk}:{tip.created_at.timestamp()}:{bool(tip.content)}"
    return cache.get_or_set(key, lambda: _estimated(tip, settings), REMEMBERED_SECONDS) or 0


def _reported(turn_id: int) -> int:
    """Of the turns up to this reply, without what its settings added."""
    run = Run.objects.filter(pk=turn_id, input_tokens__gt=0).only("input_tokens", "output_tokens", "settings").first()
    if run is None:
        return 0
    return max(0, run.input_tokens - _standing_tokens(Settings(**run.settings))) + run.output_tokens


def _estimated(tip: Turn, settings: Settings) -> int:
    history, files = history_up_to(tip, None, "")
    # Values that are too long are refused when the prompt is run.
    with suppress(ValidationError):
        _settings, history = filled_to_send(settings, history)
    return estimate_tokens([message.content for message in history], sizes_of(files))
