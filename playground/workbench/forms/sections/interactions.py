"""What only the Interactions API has: stored turns, background runs, agents and a request's own webhooks."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.core import limits
from playground.gemini.facts import ModelFacts
from playground.gemini.interactions.config import is_background
from playground.gemini.json_types import JsonObject
from playground.gemini.settings import DEEP_RESEARCH, Settings
from playground.schemas.forms import JsonObjectField
from playground.workbench.forms.fields import SwitchField
from playground.workbench.forms.sections.advanced import refuse_secrets
from playground.workbench.forms.sections.base import DEFAULT, Note, Section, choice
from playground.workbench.forms.webhook_uris import WebhookUrisField, without_inboxes

_STORE = [("", _("Default: stored")), ("yes", _("Stored")), ("no", _("Not stored"))]
_KINDS = [("", _("By the agent's id")), (DEEP_RESEARCH, _("Deep Research")), ("dynamic", _("Dynamic"))]
_AGENT_INPUT = {"list": "agents", "placeholder": _("None"), "autocapitalize": "off", "spellcheck": "false"}


class Interactions(Section):
    id = "interactions"
    title = _("Storage and agents")
    template = "workbench/settings/_interactions.html"
    fields = {
        "store": choice(
            _("Store at the service"), _STORE, help_text=_("If not, each turn sends the whole conversation again.")
        ),
        "background": SwitchField(label=_("Run in the background")),
        "agent": forms.CharField(
            label=_("Agent"),
            required=False,
            max_length=limits.MODEL_ID_CHARACTERS,
            widget=forms.TextInput(_AGENT_INPUT),
        ),
        "agent_kind": choice(_("Agent config"), _KINDS),
        "collaborative_planning": SwitchField(label=_("Plan with me first")),
        "visualization": choice(
            _("Charts in the report"), [DEFAULT, ("auto", _("Where they help")), ("off", _("Off"))]
        ),
        "agent_options": JsonObjectField(label=_("Dynamic config")),
        "webhook_uris": WebhookUrisField(
            label=_("Webhook URIs"), help_text=_("One on each line. They replace the registered webhooks for this run.")
        ),
        "webhook_inbox": SwitchField(label=_("Also send to my inbox")),
        "webhook_metadata": JsonObjectField(
            label=_("Webhook metadata"), help_text=_("A JSON object that comes back in each delivery.")
        ),
    }

    def check(self, form: forms.Form, user: User) -> None:
        refuse_secrets(form, "agent_options")
        refuse_secrets(form, "webhook_metadata")
        typed = form.cleaned_data.get("webhook_uris", [])
        if (uris := without_inboxes(typed)) != typed:
            form.cleaned_data.update(webhook_uris=uris, webhook_inbox=True)
        if form.cleaned_data.get("webhook_inbox") and len(uris) >= limits.WEBHOOK_URIS_PER_REQUEST:
            message = gettext("There can be at most %(most)d, counting your inbox.")
            form.add_error("webhook_uris", message % {"most": limits.WEBHOOK_URIS_PER_REQUEST})
        if not form.cleaned_data.get("agent", "").isprintable():
            form.add_error("agent", gettext("Type the agent's id."))

    def settings(self, cleaned: JsonObject) -> JsonObject:
        agent = cleaned.get("agent", "")
        values = {"store": {"yes": True, "no": False}.get(cleaned.get("store", "")), "agent": agent}
        kind = agent and (cleaned.get("agent_kind") or (DEEP_RESEARCH if agent.startswith(DEEP_RESEARCH) else ""))
        # Only what the page shows for this kind of agent counts.
        shown = {DEEP_RESEARCH: ["collaborative_planning", "visualization"], "dynamic": ["agent_options"]}.get(kind, [])
        names = ["background", "webhook_uris", "webhook_inbox", "webhook_metadata", *shown]
        return values | {"agent_kind": kind} | {name: cleaned[name] for name in names if name in cleaned}

    def values(self, settings: Settings) -> JsonObject:
        return super().values(settings) | {"store": {True: "yes", False: "no", None: ""}[settings.store]}

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        if settings.agent and settings.protocol == "interactions":
            yield "model", gettext("The agent answers instead.")
            if settings.agent_kind == DEEP_RESEARCH and (settings.functions or settings.schema):
                yield "agent", gettext("Deep Research refuses declared functions and schemas.")
        if (settings.webhook_uris or settings.webhook_inbox) and not is_background(settings):
            yield "webhook_uris", gettext("Tick “Run in the background”: other runs may send no delivery.")

    def summary(self, form: forms.Form, settings: Settings) -> str:
        if settings.agent:
            return gettext("Research") if settings.agent_kind == DEEP_RESEARCH else gettext("Agent")
        if settings.background:
            return gettext("Background")
        return gettext("Not stored") if settings.store is False else gettext("Stored")

    def described(self, stored: JsonObject) -> Iterator[tuple[Any, Any]]:
        if stored["protocol"] == "interactions":
            yield from super().described(stored)
