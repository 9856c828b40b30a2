from collections.abc import Iterator

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.gemini.extra import secret_fields
from playground.gemini.facts import ModelFacts
from playground.gemini.settings import Settings
from playground.schemas.forms import JsonObjectField
from playground.workbench.forms.advice import refusal_notes
from playground.workbench.forms.fields import NumberField, SwitchField
from playground.workbench.forms.sections.base import DEFAULT, INT32, Note, Section, choice

_TIERS = [DEFAULT, ("standard", _("Standard")), ("flex", _("Flex")), ("priority", _("Priority"))]
_RESOLUTIONS = [DEFAULT, ("low", _("Low")), ("medium", _("Medium")), ("high", _("High"))]


def refuse_secrets(form: forms.Form, name: str) -> None:
    """For a field of free-form JSON."""
    if secrets := secret_fields(form.cleaned_data.get(name) or {}):
        message = gettext("Remove “%(name)s”. Settings are stored and shown with each reply, so they hold no secrets.")
        form.add_error(name, message % {"name": secrets[0]})


class Advanced(Section):
    id = "advanced"
    title = _("Advanced")
    fields = {
        "thinking_budget": NumberField(
            -1,
            INT32 - 1,
            whole=True,
            label=_("Thinking budget"),
            help_text=_("In tokens. 0 is off, and -1 is dynamic."),
        ),
        "service_tier": choice(_("Service tier"), _TIERS),
        "media_resolution": choice(_("Media resolution"), _RESOLUTIONS),
        "response_logprobs": SwitchField(label=_("Return log probabilities")),
        "logprobs": NumberField(0, 20, whole=True, label=_("Top log probabilities")),
        "civic_answers": SwitchField(label=_("Enhanced civic answers")),
        "extra": JsonObjectField(
            label=_("Extra JSON"), help_text=_("Merged into the request body. A null removes a field.")
        ),
    }

    def check(self, form: forms.Form, user: User) -> None:
        refuse_secrets(form, "extra")

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        if facts.logprobs is False:
            yield from refusal_notes(("response_logprobs", "logprobs"), settings, facts)
        if settings.logprobs is not None and not settings.response_logprobs:
            yield "logprobs", gettext("This needs “Return log probabilities”.")
