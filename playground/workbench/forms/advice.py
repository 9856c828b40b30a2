"""Notes on what a model ignores or refuses, for settings that several sections share."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from playground.gemini.facts import ModelFacts, Sampling
from playground.gemini.settings import Settings
from playground.workbench.forms.sections.base import Note


def thinking_notes(settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    level, budget = settings.thinking_level, settings.thinking_budget
    model = {"model": facts.id}
    if facts.thinks is False:
        chosen = {
            "thinking_level": level,
            "thinking_budget": budget is not None,
            "include_thoughts": settings.include_thoughts,
        }
        yield from ((name, _("%(model)s does not think, and refuses this.") % model) for name in chosen if chosen[name])
        return
    if level and facts.thinking_levels == ():
        yield "thinking_level", _("%(model)s refuses levels. Set a thinking budget under Advanced instead.") % model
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
        yield "thinking_budget", _("%(model)s takes a level, and may refuse a budget.") % model


def sampling_note(name: str, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    if getattr(settings, name) is not None and facts.sampling == Sampling.IGNORED:
        yield name, _("%(model)s ignores this.") % {"model": facts.id}
    elif getattr(settings, name) is not None and facts.sampling == Sampling.UNCERTAIN:
        yield name, _("%(model)s may ignore this.") % {"model": facts.id}


def refusal_notes(names: Iterable[str], settings: Settings, facts: ModelFacts) -> Iterator[Note]:
    note = _("%(model)s refuses this.") % {"model": facts.id}
    return ((name, note) for name in names if getattr(settings, name) is not None)
