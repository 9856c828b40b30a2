from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from playground.core import limits


class PlainTextField(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        """A line break counts as one character, and a pasted NUL, which nobody can see to remove, as none."""
        return super().to_python((value or "").replace("\r\n", "\n").replace("\0", ""))


COMMENT_TEXT = PlainTextField(
    max_length=limits.COMMENT_CHARACTERS,
    error_messages={
        "required": _("Type a comment first."),
        "max_length": _("A comment can have at most %(limit_value)d characters. This one has %(show_value)d."),
    },
)


class PanelForm(forms.Form):
    turn = forms.IntegerField(required=False, min_value=1)
