from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.connections.pasted import clean_full_url
from playground.core import limits
from playground.gemini.json_types import JsonObject
from playground.webhooks.receive.addresses import inbox_at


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


def without_inboxes(lines: list[str]) -> list[str]:
    """An inbox verifies only its owner's runs, so a pasted address of one can only mean the user's own."""
    looked_up = limits.WEBHOOK_URIS_PER_REQUEST * 10
    return [line for line in lines[:looked_up] if not inbox_at(line)] + lines[looked_up:]


def with_inbox_ticked(typed: JsonObject) -> JsonObject:
    """A draft in which the checkbox stands for any pasted inbox address, since that is a secret."""
    lines = typed["webhook_uris"].splitlines()
    kept = without_inboxes(lines)
    return typed if kept == lines else typed | {"webhook_uris": "\n".join(kept), "webhook_inbox": "on"}


def _clean_line(number: int, line: str) -> str:
    if len(line) > limits.WEBHOOK_URI_CHARACTERS:
        message = _("Line %(line)d is too long. Shorten it to %(limit)s characters or fewer.")
        raise ValidationError(message, params={"line": number, "limit": f"{limits.WEBHOOK_URI_CHARACTERS:,}"})
    try:
        return clean_full_url(line)
    except ValidationError:
        message = _("Line %(line)d must be one address such as https://example.com/hook, with no user or password.")
        raise ValidationError(message, params={"line": number}) from None
