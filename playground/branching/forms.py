from typing import Any

from django import forms
from django.utils.translation import gettext as _

from playground.branching.changes import Example
from playground.core import limits
from playground.workbench.forms.fields import LongTextField


class TextsField(LongTextField):
    """Text boxes that share a name."""

    widget = forms.MultipleHiddenInput

    def clean(self, value: Any) -> list[str]:
        return [self.to_python(each) for each in value or ()]


class ReplyForm(forms.Form):
    passages = TextsField()


class ExamplesForm(forms.Form):
    asked = TextsField()
    answered = TextsField()
    at_start = forms.BooleanField(required=False)

    def clean(self) -> None:
        if self.errors:
            return
        pairs = list(zip(self.cleaned_data["asked"], self.cleaned_data["answered"], strict=False))
        self.examples: list[Example] = [pair for pair in pairs if any(pair)]
        for number, pair in enumerate(pairs, 1):
            if any(pair) and not all(pair):
                message = _("Example %(number)d needs both what the user says and the reply.")
                self.add_error(None, message % {"number": number})
        if not self.examples:
            self.add_error(None, _("Type what the user says, and the reply."))
        elif len(self.examples) > limits.EXAMPLES_AT_ONCE:
            self.add_error(None, _("Add at most %(limit)d examples at once.") % {"limit": limits.EXAMPLES_AT_ONCE})
