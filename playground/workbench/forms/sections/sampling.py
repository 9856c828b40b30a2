from collections.abc import Iterator

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.gemini.facts import ModelFacts
from playground.gemini.settings import Settings
from playground.workbench.forms.advice import refusal_notes, sampling_note
from playground.workbench.forms.fields import LinesField, NumberField
from playground.workbench.forms.sections.base import INT32, Note, Section


class Sampling(Section):
    id = "sampling"
    title = _("Sampling")
    fields = {
        "top_p": NumberField(0, 1, label=_("Top P")),
        "top_k": NumberField(0, INT32 - 1, whole=True, label=_("Top K")),
        "seed": NumberField(-INT32, INT32 - 1, whole=True, label=_("Seed")),
        "candidate_count": NumberField(1, 8, whole=True, label=_("Candidates")),
        "presence_penalty": NumberField(-2, 2, label=_("Presence penalty")),
        "frequency_penalty": NumberField(-2, 2, label=_("Frequency penalty")),
        "stop_sequences": LinesField(
            5, label=_("Stop sequences"), help_text=_("One a line. Write \\n for a line break.")
        ),
    }

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        yield from sampling_note("top_p", settings, facts)
        yield from sampling_note("top_k", settings, facts)
        if facts.penalties is False:
            yield from refusal_notes(("presence_penalty", "frequency_penalty"), settings, facts)
        if (settings.candidate_count or 1) > 1 and facts.multiple_candidates is False:
            yield "candidate_count", gettext("%(model)s refuses more than one.") % {"model": facts.id}
