from typing import TYPE_CHECKING, Any

import httpx
from django import forms
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.connections.changes import save_connection
from playground.connections.models import AllowedHost, Connection
from playground.connections.pasted import clean_base_url, clean_host, clean_key, clean_names, without_credentials
from playground.connections.presets import PRESETS
from playground.core import limits
from playground.core.forms import SegmentedRadio

if TYPE_CHECKING:
    _ConnectionModelForm = forms.ModelForm[Connection]
else:
    _ConnectionModelForm = forms.ModelForm

VERBATIM = {"autocapitalize": "off", "autocomplete": "off", "spellcheck": "false"}
_SHARING_FIELDS = ["allowed_resources", "allows_webhooks", "allows_guests"]


class KeyField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        # The server never writes a key into a page, so htmx keeps the input itself when the form comes back.
        widget = forms.PasswordInput({"autocomplete": "new-password", "hx-preserve": True})
        super().__init__(label=_("API key"), max_length=limits.API_KEY_CHARACTERS, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return clean_key(super().to_python(value) or "")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """No maxlength: browsers cut a longer paste without a word."""
        return {}


class AddressField(forms.CharField):
    """A pasted address may hold a key or a password, which must not come back with an error."""

    def bound_data(self, data: str | None, initial: Any) -> str:
        return without_credentials(data or "")

    def to_python(self, value: Any) -> str:
        return without_credentials(super().to_python(value) or "")


class NamesField(forms.Field):
    def __init__(self, placeholder: str = "", **options: Any) -> None:
        widget = forms.Textarea(VERBATIM | {"rows": 2, "placeholder": placeholder or False})
        super().__init__(required=False, widget=widget, **options)

    def to_python(self, value: Any) -> list[str]:
        if len(value or "") > limits.NAME_LIST_CHARACTERS:
            message = _("This list can have at most %(limit)s characters.")
            raise forms.ValidationError(message, params={"limit": f"{limits.NAME_LIST_CHARACTERS:,}"})
        return clean_names(value or "")


class ServerConnectionForm(_ConnectionModelForm):
    """What can be changed of a connection whose address and key come from the environment."""

    class Meta:
        model = Connection
        fields = ["name", "version", "auth", *_SHARING_FIELDS]
        widgets = {
            "version": SegmentedRadio,
            "auth": SegmentedRadio,
            "allowed_resources": forms.Textarea(VERBATIM | {"rows": 3, "placeholder": "fileSearchStores/handbook"}),
        }
        help_texts = {
            "version": _("v1beta has every feature. Choose v1 only if the service asks for it."),
            "auth": _("Google takes x-goog-api-key. Some gateways want Authorization: Bearer instead."),
            "allowed_resources": _(
                "The full names of file search stores, caches, search engines and datastores, one on each line. "
                "Only those who manage this connection can use the others under its key."
            ),
            "allows_webhooks": _(
                "A webhook hears of everything under this key, from every user and every other app: the ids and "
                "metadata of runs, and the output files of batches and videos. Turning this off removes no webhook."
            ),
            "allows_guests": _(
                "Those who may use this connection can then offer it to visitors of their links, with “Try it”, "
                "and make API tokens for it. Those runs count as theirs."
            ),
        }

    def clean_allowed_resources(self) -> str:
        return "\n".join(clean_names(self.cleaned_data["allowed_resources"]))

    def save_as(self, actor: User) -> Connection:
        if set(self.changed_data) - {"name", *_SHARING_FIELDS}:
            self.instance.forget_model_list()
        save_connection(actor, self.instance)
        return self.instance


class ConnectionForm(ServerConnectionForm):
    base_url = AddressField(
        label=_("Base URL"),
        max_length=500,
        help_text=_("The address before /v1beta. You can paste a whole request URL."),
        widget=forms.TextInput(VERBATIM | {"inputmode": "url", "placeholder": "https://gateway.example.com"}),
    )
    key = KeyField(required=False, help_text=_("Stored encrypted, and never shown again."))
    remove_key = forms.BooleanField(label=_("Remove the saved key"), required=False)
    field_order = ["name", "base_url", "key", "remove_key", "version", "auth"]

    class Meta(ServerConnectionForm.Meta):
        fields = ["name", "base_url", "version", "auth"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["name"].required = False
        if self.instance.encrypted_key:
            self.fields["key"].help_text = _("Leave it empty to keep the saved key. A new base URL needs it again.")
        else:
            del self.fields["remove_key"]

    def clean_base_url(self) -> str:
        return clean_base_url(self.cleaned_data["base_url"])

    def clean(self) -> None:
        super().clean()
        base_url, key = self.cleaned_data.get("base_url"), self.cleaned_data.get("key")
        if base_url is None or key is None:
            return
        preset = next((preset for preset in PRESETS.values() if preset.base_url == base_url), None)
        if self.cleaned_data.get("name") == "":
            self.cleaned_data["name"] = preset.name if preset else httpx.URL(base_url).host[:80]
        if not key and self.instance.encrypted_key and not self.cleaned_data["remove_key"]:
            if base_url != self.instance.base_url:
                self.add_error("key", _("The base URL changed, so type the key again, or remove it."))
        elif not key and preset:
            self.add_error("key", _("This service needs a key."))
        else:
            self.instance.set_key(key)


class TeamConnectionForm(ConnectionForm):
    class Meta(ConnectionForm.Meta):
        fields = [*ConnectionForm.Meta.fields, *_SHARING_FIELDS]
        labels = {
            "allowed_resources": _("Stores that editors may use"),
            "allows_webhooks": _("Editors may register webhooks"),
        }


class FirstKeyForm(forms.Form):
    preset = forms.ChoiceField(choices=[(slug, preset.name) for slug, preset in PRESETS.items()])
    key = KeyField(error_messages={"required": _("Paste a key first.")})


class AllowedHostForm(forms.Form):
    host = AddressField(
        label=_("Host"),
        max_length=300,
        help_text=_("As it appears in the base URL. Without a port, every port of the host is allowed."),
        widget=forms.TextInput(VERBATIM | {"placeholder": "llm.internal:4000"}),
    )

    def clean_host(self) -> str:
        host = clean_host(self.cleaned_data["host"])
        if AllowedHost.objects.filter(host=host).exists():
            raise forms.ValidationError(_("That host is already allowed."))
        return host
