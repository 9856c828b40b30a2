import json
import uuid
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.connections.access import default_connection, usable_connections
from playground.connections.forms import VERBATIM
from playground.connections.pasted import clean_full_url
from playground.connections.server_wide import SANDBOX_ID
from playground.core import limits
from playground.gemini.json_types import JsonObject
from playground.gemini.webhooks_api import EVENTS, REVOCATIONS
from playground.webhooks.destinations import obstacle
from playground.webhooks.manage.back_ends import LOCAL_EVENTS
from playground.webhooks.models.webhook import THIS_PLAYGROUND, Webhook

LOCAL = "local"
EVENT_KINDS = {"interaction": _("Runs"), "batch": _("Batches"), "video": _("Videos")}


class UncutField(forms.CharField):
    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """No maxlength: browsers cut a longer paste without a word."""
        return {}


class WebhookForm(forms.Form):
    name = UncutField(
        label=_("Name"),
        required=False,
        max_length=limits.WEBHOOK_NAME_CHARACTERS,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    uri = UncutField(
        label=_("URI"),
        max_length=limits.WEBHOOK_URI_CHARACTERS,
        help_text=_("Each event is sent here as a signed POST."),
        error_messages={"required": _("Enter the address that should receive the events.")},
        widget=forms.TextInput(VERBATIM | {"inputmode": "url", "placeholder": "https://example.com/hooks/gemini"}),
    )
    events = forms.MultipleChoiceField(
        label=_("Events"), widget=forms.CheckboxSelectMultiple, error_messages={"required": _("Choose an event.")}
    )

    def __init__(self, data: Any, offered_events: tuple[str, ...], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        groups: dict[str, list[tuple[str, str]]] = {str(label): [] for label in EVENT_KINDS.values()}
        for event in dict.fromkeys(offered_events):
            groups.setdefault(str(EVENT_KINDS.get(event.partition(".")[0], _("Other"))), []).append((event, event))
        self._offer("events", [(label, choices) for label, choices in groups.items() if choices])

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].splitlines())

    def clean_uri(self) -> str:
        typed: str = self.cleaned_data["uri"]
        # One that was made elsewhere need not pass our rules to be left alone.
        if typed == self.initial.get("uri") or "uri" not in self.changed_data:
            return typed
        try:
            uri = clean_full_url(typed).partition("#")[0]
        except forms.ValidationError:
            message = _("Enter an http or https address with no user name or password, such as https://example.com/in.")
            raise forms.ValidationError(message) from None
        # Percent-encoding may have made it longer.
        self.fields["uri"].run_validators(uri)
        return uri

    def clean_events(self) -> list[str]:
        return list(dict.fromkeys(self.cleaned_data["events"]))

    def _check_destination(self, webhook: Webhook) -> None:
        if "uri" in self.cleaned_data and (reason := obstacle(webhook, self.cleaned_data["uri"])):
            self.add_error("uri", reason)

    def _offer(self, name: str, choices: list[tuple[str, Any]]) -> None:
        field = self.fields[name]
        if isinstance(field, forms.ChoiceField):
            field.choices = choices


class NewWebhookForm(WebhookForm):
    deliverer = forms.ChoiceField(
        label=_("Delivered by"), error_messages={"invalid_choice": _("That connection is gone. Choose another.")}
    )
    submission = forms.UUIDField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, user: User) -> None:
        self._user = user
        self._connections = {str(connection.pk): connection for connection in usable_connections(user)}
        preferred = (default_connection(user), self._connections.get(str(SANDBOX_ID)))
        default = next((each for each in preferred if each and each.takes_webhooks_from(user)), None)
        super().__init__(data, EVENTS, {"deliverer": str(default.pk) if default else LOCAL, "submission": uuid.uuid4()})
        names = [(pk, connection.label) for pk, connection in self._connections.items()]
        self._offer("deliverer", [*names, (LOCAL, str(THIS_PLAYGROUND))])

    def clean(self) -> None:
        foreign = [event for event in self.cleaned_data.get("events", []) if event not in LOCAL_EVENTS]
        if foreign and self.cleaned_data.get("deliverer") == LOCAL:
            message = _("This playground delivers only the three interaction events, not %(events)s.")
            self.add_error("events", message % {"events": ", ".join(foreign)})
        if deliverer := self.cleaned_data.get("deliverer"):
            self._check_destination(self._blank(deliverer))

    def webhook(self) -> Webhook:
        """Unsaved. The same form with the same content gives the same id, so that sending it twice makes one."""
        name, uri, events, deliverer = (self.cleaned_data[key] for key in ("name", "uri", "events", "deliverer"))
        content = json.dumps([self._user.pk, name, uri, events, deliverer])
        id = uuid.uuid5(self.cleaned_data["submission"] or uuid.uuid4(), content)
        return self._blank(deliverer, id=id, name=name, uri=uri, events=events)

    def _blank(self, deliverer: str, **fields: Any) -> Webhook:
        connection = self._connections.get(deliverer)
        return Webhook(owner=self._user, is_local=deliverer == LOCAL, connection=connection, **fields)


class EditWebhookForm(WebhookForm):
    def __init__(self, data: Any, webhook: Webhook) -> None:
        self._webhook = webhook
        offered = LOCAL_EVENTS if webhook.is_local else (*EVENTS, *webhook.events)
        super().__init__(data, offered, {"name": webhook.name, "uri": webhook.uri, "events": webhook.events})
        # What the page showed comes back with it, since another tab may have changed the webhook meanwhile.
        for field in self.fields.values():
            field.show_hidden_initial = True

    def clean(self) -> None:
        if "uri" in self.changed_data:
            self._check_destination(self._webhook)

    def changes(self) -> JsonObject:
        """Only what was changed on the page and is not so already, under the wire's names."""
        old = dict(self.initial)
        new = old | {name: self.cleaned_data[name] for name in self.changed_data}
        changes = {name: new[name] for name in ("name", "uri") if new[name] != old[name]}
        if set(new["events"]) != set(old["events"]):
            changes["subscribed_events"] = new["events"]
        return changes


class RotationForm(forms.Form):
    revocation = forms.ChoiceField(
        label=_("When the old secrets stop working"),
        choices=list(
            zip(REVOCATIONS, [_("Keep the old secrets for 24 hours"), _("Revoke the old secrets at once")], strict=True)
        ),
    )


class UnclaimedForm(forms.Form):
    # An id of dots alone would lead out of the collection's path.
    upstream_id = forms.RegexField(r"[^.]", max_length=limits.UPSTREAM_ID_CHARACTERS, strip=True)
