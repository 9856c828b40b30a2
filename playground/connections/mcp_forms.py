"""One MCP server as it is typed. No message here quotes what was typed, since that may be a secret."""

import json
import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.connections.forms import VERBATIM, NamesField
from playground.connections.mcp import own_secret
from playground.connections.models import McpSecret
from playground.connections.pasted import clean_full_url
from playground.core import limits
from playground.gemini.json_types import JsonObject, without_unset

_HEADER = re.compile(r"([A-Za-z0-9_-]{1,100}) *[:：]\s*([!-~][ -~]*)")
_MODES = [
    ("", _("Default")),
    ("auto", _("Auto")),
    ("any", _("Any")),
    ("none", _("None")),
    ("validated", _("Validated")),
]


class HeadersField(forms.Field):
    """`Name: value` on each line, or the JSON object that the configuration of other MCP clients has."""

    widget = forms.Textarea(VERBATIM | {"rows": 2, "placeholder": "Authorization: Bearer …"})

    def to_python(self, value: Any) -> dict[str, str]:
        text = (value or "").strip()
        if len(text) > limits.MCP_HEADER_CHARACTERS:
            message = gettext("The headers can have at most %(limit)s characters.")
            raise ValidationError(message, params={"limit": f"{limits.MCP_HEADER_CHARACTERS:,}"})
        headers: dict[str, str] = {}
        for number, line in enumerate(filter(None, map(str.strip, self._lines(text))), 1):
            header = _HEADER.fullmatch(line)
            if not header:
                message = gettext("Header %(number)d is not a name, a colon and a value in plain ASCII on one line.")
                raise ValidationError(message, params={"number": number})
            if header[1].lower() in map(str.lower, headers):
                raise ValidationError(gettext("Header %(number)d repeats an earlier name."), params={"number": number})
            headers[header[1]] = header[2]
        return headers

    def _lines(self, text: str) -> list[str]:
        if not text.startswith("{"):
            return list(text.splitlines())
        try:
            stated = json.loads(text)
        except (ValueError, RecursionError):
            stated = None
        if stated is None or not all(isinstance(value, str) for value in stated.values()):
            raise ValidationError(gettext("As JSON, the headers must be one object with a string for each name."))
        return [f"{name}: {value}" for name, value in stated.items()]


class McpServerForm(forms.Form):
    """What settings hold of a server."""

    use_required_attribute = False

    name = forms.CharField(
        label=_("Name"),
        max_length=100,
        widget=forms.TextInput(VERBATIM | {"placeholder": "order_desk"}),
        error_messages={"required": _("Give the server a name.")},
    )
    url = forms.CharField(
        label=_("URL"),
        max_length=2000,
        help_text=_("Google calls this address. It is saved with the conversation, so put any key in a header."),
        widget=forms.TextInput(VERBATIM | {"inputmode": "url", "placeholder": "https://api.example.com/mcp"}),
        error_messages={"required": _("Enter the server's address.")},
    )
    tools = NamesField(label=_("Allowed tools"), help_text=_("One name on each line. Without any, all are allowed."))
    mode = forms.ChoiceField(label=_("Tool choice"), choices=_MODES, required=False)
    secret = forms.CharField(required=False, max_length=36, widget=forms.HiddenInput)

    def clean_url(self) -> str:
        return clean_full_url(self.cleaned_data["url"])

    def tool(self) -> JsonObject:
        server = self.cleaned_data
        allowed = without_unset({"mode": server["mode"], "tools": server["tools"]})
        stated = {name: server[name] for name in ("name", "url", "secret")}
        return without_unset({"type": "mcp_server", **stated, "allowed_tools": [allowed] if allowed else None})


class McpDialogForm(McpServerForm):
    headers = HeadersField(
        label=_("Headers"), required=False, help_text=_("One on each line. Stored encrypted, and never shown again.")
    )
    remove_headers = forms.BooleanField(label=_("Remove the saved headers"), required=False)

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data, auto_id="mcp-%s")
        self.user = user
        self.saved = own_secret(user, data["secret"]) if data and data.get("secret") else None

    def clean(self) -> None:
        url, headers = self.cleaned_data.get("url"), self.cleaned_data.get("headers")
        if url is None or headers is None:
            return
        if headers:
            if not self.saved and self.user.mcp_secrets.count() >= limits.MCP_SECRETS_PER_USER:
                message = gettext("You have saved headers for %d servers. Remove some under Connections first.")
                self.add_error("headers", message % limits.MCP_SECRETS_PER_USER)
        elif self.cleaned_data.get("secret") and not self.cleaned_data["remove_headers"]:
            if not self.saved:
                self.add_error("headers", _("The saved headers are gone, so type them again, or remove them."))
            elif self.saved.url != url:
                self.add_error("headers", _("The URL changed, so type the headers again, or remove them."))

    def save(self) -> JsonObject:
        """Store the headers, and return what the page may keep: their id and their names."""
        server, secret = self.cleaned_data, self.saved
        if secret and (secret.url != server["url"] or (server["remove_headers"] and not server["headers"])):
            secret.delete()
            secret = None
        if server["headers"]:
            secret = secret or McpSecret(owner=self.user, url=server["url"])
            secret.set_headers(server["headers"])
            secret.save()
        kept = {name: server[name] for name in ("name", "url", "mode")} | {"tools": "\n".join(server["tools"])}
        return without_unset(kept | ({"secret": str(secret.pk), "header_names": secret.header_names} if secret else {}))
