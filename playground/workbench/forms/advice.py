"""What to say beside a control before sending. None of it keeps the user from sending."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from playground.gemini.facts import ModelFacts, Sampling
from playground.gemini.settings import ENUM_TYPE, PLAIN_TYPE, Settings
from playground.schemas.checks import schema_notes

Note = tuple[str, str]
# Below this, a model that thinks often has nothing left for its answer.
TIGHT_OUTPUT_LIMIT = 256


def notes_on(settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    """Each note with the name of its setting."""
    for name, note in (*_thinking(settings, facts), *_sampling(settings, facts), *_limits(settings, facts)):
        yield name, note.replace("%(model)s", facts.id)
    yield from _structure(settings)


def _thinking(settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    level, budget = settings.thinking_level, settings.thinking_budget
    if facts.thinks is False:
        chosen = {
            "thinking_level": level,
            "thinking_budget": budget is not None,
            "include_thoughts": settings.include_thoughts,
        }
        yield from ((name, _("%(model)s does not think, and refuses this.")) for name in chosen if chosen[name])
        return
    if level and facts.thinking_levels == ():
        yield "thinking_level", _("%(model)s refuses levels. Set a thinking budget under Advanced instead.")
    elif level and facts.thinking_levels and level not in facts.thinking_levels:
        note = _("%(model)s refuses this level. It has: %(levels)s.")
        yield "thinking_level", note % {"model": facts.id, "levels": ", ".join(facts.thinking_levels)}
    if budget is None:
        return
    if level:
        for name in ("thinking_level", "thinking_budget"):
            yield name, _("A level and a budget together are refused. Clear one of them.")
    elif (allowed := facts.thinking_budget) and not allowed.allows(budget):
        note = _("%(model)s takes a budget from %(minimum)d to %(maximum)d.") % {"model": facts.id, **allowed._asdict()}
        yield "thinking_budget", note if allowed.can_be_off else f"{note} {_('It cannot stop thinking.')}"
    elif not allowed and facts.thinking_levels:
        yield "thinking_budget", _("%(model)s takes a level, and may refuse a budget.")


def _sampling(settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    for name in ("temperature", "top_p", "top_k"):
        if getattr(settings, name) is not None and facts.sampling == Sampling.IGNORED:
            yield name, _("%(model)s ignores this.")
        elif getattr(settings, name) is not None and facts.sampling == Sampling.UNCERTAIN:
            yield name, _("%(model)s may ignore this.")
    refused = [*(("presence_penalty", "frequency_penalty") if facts.penalties is False else ())]
    refused += ("response_logprobs", "logprobs") if facts.logprobs is False else ()
    yield from ((name, _("%(model)s refuses this.")) for name in refused if getattr(settings, name) is not None)
    if settings.logprobs is not None and not settings.response_logprobs:
        yield "logprobs", _("This needs “Return log probabilities”.")
    if (settings.candidate_count or 1) > 1 and facts.multiple_candidates is False:
        yield "candidate_count", _("%(model)s refuses more than one.")


def _limits(settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    limit = settings.max_output_tokens
    if limit and facts.output_token_limit and limit > facts.output_token_limit:
        note = _("%(model)s writes at most %(limit)s tokens.")
        yield "max_output_tokens", note % {"model": facts.id, "limit": f"{facts.output_token_limit:,}"}
    elif limit and limit < TIGHT_OUTPUT_LIMIT and facts.thinks and settings.thinking_budget != 0:
        yield "max_output_tokens", _("Thinking counts against this, and may leave nothing for the answer.")


def _structure(settings: Settings) -> Iterator[Note]:
    if settings.schema is None:
        if settings.response_type == ENUM_TYPE:
            yield "schema", _("An enum reply needs a schema that lists the values.")
    elif settings.response_type == PLAIN_TYPE:
        yield "schema", _("The schema is not sent while the reply format is plain text.")
    else:
        yield from (("schema", note) for note in schema_notes(settings.schema, settings.schema_dialect))
