"""The options of each built-in tool."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.connections.forms import VERBATIM, NamesField
from playground.connections.mcp_forms import McpServerForm
from playground.core import limits
from playground.gemini.json_types import JsonObject, as_objects, as_text, parse_json
from playground.workbench.forms.fields import NumberField, SwitchField
from playground.workbench.forms.sections.base import INT32, choice

SEARCH_TYPES = {"web_search": _("Web"), "image_search": _("Images"), "enterprise_web_search": _("Enterprise web")}


class McpServersField(forms.Field):
    """The JSON that <mcp-servers> keeps, as tools."""

    widget = forms.Textarea({"hidden": True})

    def to_python(self, value: Any) -> list[JsonObject]:
        try:
            entries = as_objects(parse_json(value[: limits.JSON_CHARACTERS])) if value else []
        except ValueError:
            raise ValidationError(gettext("The list of servers cannot be read. Add them again.")) from None
        if len(entries) > limits.MCP_SERVERS:
            raise ValidationError(gettext("There can be at most %(most)d."), params={"most": limits.MCP_SERVERS})
        servers = [McpServerForm({name: as_text(text) for name, text in entry.items()}) for entry in entries]
        for number, server in enumerate(servers, 1):
            for errors in server.errors.values():
                message = gettext("Server %(number)d: %(error)s")
                raise ValidationError(message, params={"number": number, "error": errors[0]})
        return [server.tool() for server in servers]


def _text(label: Any, placeholder: str) -> forms.CharField:
    widget = forms.TextInput(VERBATIM | {"placeholder": placeholder})
    return forms.CharField(label=label, required=False, max_length=limits.NAME_LIST_CHARACTERS, widget=widget)


OPTIONS: dict[str, dict[str, forms.Field]] = {
    "google_search": {name: SwitchField(label=label) for name, label in SEARCH_TYPES.items()},
    "url_context": {},
    "code_execution": {},
    "google_maps": {
        "latitude": NumberField(-90, 90, label=_("Latitude")),
        "longitude": NumberField(-180, 180, label=_("Longitude")),
        "enable_widget": SwitchField(label=_("Ask for a widget token")),
    },
    "file_search": {
        "file_stores": NamesField("fileSearchStores/handbook", label=_("Store names")),
        "file_top_k": NumberField(1, INT32 - 1, whole=True, label=_("Most passages")),
        "metadata_filter": _text(_("Metadata filter"), 'author = "Ada"'),
    },
    "computer_use": {
        "environment": choice(
            _("Environment"), [("", _("Browser")), ("mobile", _("Mobile")), ("desktop", _("Desktop"))]
        ),
        "excluded_actions": NamesField("drag_and_drop", label=_("Excluded functions")),
    },
    "mcp_server": {"mcp_servers": McpServersField(label=_("MCP servers"), required=False)},
    "retrieval": {
        "search_engine": _text(_("Vertex AI Search engine"), "projects/…/engines/…"),
        "datastores": NamesField("projects/…/dataStores/…", label=_("Datastores")),
    },
}
