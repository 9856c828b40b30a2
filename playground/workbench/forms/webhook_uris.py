from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.connections.pasted import clean_full_url
from playground.core import limits


class WebhookUrisField(forms.Field):
    """One address a line, each once."""

    widget = forms.Textarea({"rows": 2, "spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"})

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def to_python(self, value: Any) -> list[str]:
        lines = [(number, line) for number, line in enumerate((value or "").splitlines(), 1) if line.strip()]
        if len(lines) > limits.WEBHOOK_URIS_PER_REQUEST:
            raise ValidationError(_("There can be at most %(most)d."), params={"most": limits.WEBHOOK_URIS_PER_REQUEST})
        return list(dict.fromkeys(_clean_line(number, line) for number, line in lines))


def _clean_line(number: int, line: str) -> str:
    if len(line) > limits.WEBHOOK_URI_CHARACTERS:
        message = _("Line %(line)d is too long. Shorten it to %(limit)s characters or fewer.")
        raise ValidationError(message, params={"line": number, "limit": f"{limits.WEBHOOK_URI_CHARACTERS:,}"})
    try:
        return clean_full_url(line)
    except ValidationError:
        message = _("Line %(line)d must be one address such as https://example.com/hook, with no user or password.")
        raise ValidationError(message, params={"line": number}) from None
