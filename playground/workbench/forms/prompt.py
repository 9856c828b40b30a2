from typing import Any

from django import forms
from django.utils.translation import gettext

from playground.accounts.models import User
from playground.files.forms import AttachmentsField
from playground.runs.jobs import Prompt
from playground.workbench.forms.fields import LongTextField


class PromptForm(forms.Form):
    prompt = LongTextField()
    attachments = AttachmentsField()

    def __init__(self, data: Any, owner: User) -> None:
        super().__init__(data)
        field = self.fields["attachments"]
        assert isinstance(field, AttachmentsField)
        field.owner = owner

    def clean(self) -> None:
        if not self.errors and not (self.cleaned_data["prompt"] or self.cleaned_data["attachments"]):
            self.add_error("prompt", gettext("Type a prompt or attach a file first."))

    def to_prompt(self) -> Prompt:
        return Prompt(self.cleaned_data["prompt"], self.cleaned_data["attachments"])


class PositionForm(forms.Form):
    """Where the page stands: its conversation, which may not exist yet, and the last turn that it shows."""

    conversation = forms.UUIDField()
    tip = forms.IntegerField(required=False)
