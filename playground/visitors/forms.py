from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from playground.core import limits

MAX_TURN_ID = 2**63 - 1


class LimitsForm(forms.Form):
    """Its fields are named as those of a Trial."""

    total_runs = forms.IntegerField(
        label=_("Total runs"),
        help_text=_("For all visitors together, those already used included."),
        min_value=1,
        max_value=limits.VISITOR_RUNS_PER_LINK,
    )
    thread_runs = forms.IntegerField(
        label=_("Runs in one thread"),
        help_text=_("Each run sends the thread so far, so longer threads cost more."),
        min_value=1,
        max_value=limits.VISITOR_RUNS_PER_THREAD,
    )
    visitor_runs_per_hour = forms.IntegerField(
        label=_("Runs an hour for each visitor"),
        help_text=_("A visitor is one browser."),
        min_value=1,
        max_value=limits.VISITOR_RUNS_PER_LINK,
    )
    address_runs_per_hour = forms.IntegerField(
        label=_("Runs an hour from one address"),
        help_text=_("This holds for someone who clears their cookies. A room on one network shares it."),
        min_value=1,
        max_value=limits.VISITOR_RUNS_PER_LINK,
    )
    input_characters = forms.IntegerField(
        label=_("Characters in a prompt"), min_value=1, max_value=limits.VISITOR_PROMPT_CHARACTERS
    )
    output_tokens = forms.IntegerField(
        label=_("Output tokens in a reply"),
        help_text=_("Thinking counts towards them."),
        min_value=1,
        max_value=limits.VISITOR_OUTPUT_TOKENS,
    )

    def clean_address_runs_per_hour(self) -> int:
        rate: int = self.cleaned_data["address_runs_per_hour"]
        if rate < self.cleaned_data.get("visitor_runs_per_hour", 0):
            raise ValidationError(_("Allow an address at least as many runs as one visitor."))
        return rate


class PromptForm(forms.Form):
    prompt = forms.CharField(strip=False, required=False)
    after = forms.IntegerField(required=False, min_value=1, max_value=MAX_TURN_ID)

    def __init__(self, data: Any, characters: int) -> None:
        super().__init__(data)
        self._characters = characters

    def clean_prompt(self) -> str:
        text: str = self.cleaned_data["prompt"].replace("\r\n", "\n")
        if not text.strip():
            raise ValidationError(_("Type a prompt first."))
        if len(text) > self._characters:
            message = _("This prompt has %(length)d characters, and the limit is %(limit)d. Shorten it.")
            raise ValidationError(message, params={"length": len(text), "limit": self._characters})
        return text
