from collections.abc import Iterator
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from playground.accounts.models import User
from playground.connections.mcp import secrets_for
from playground.gemini.facts import ModelFacts
from playground.gemini.json_types import JsonObject, without_unset
from playground.gemini.protocols import ADAPTERS
from playground.gemini.settings import Settings
from playground.runs.tool_words import TOOL_NAMES
from playground.workbench.forms.fields import SwitchField
from playground.workbench.forms.sections.base import Note, Section
from playground.workbench.forms.sections.tool_fields import OPTIONS, SEARCH_TYPES

_SHORT_NAMES = TOOL_NAMES | {
    "google_search": _("Search"),
    "url_context": _("URLs"),
    "code_execution": _("Code"),
    "google_maps": _("Maps"),
    "file_search": _("Files"),
    "computer_use": _("Computer"),
    "mcp_server": _("MCP"),
}
_UNPLACED_LABELS = {f"tools.{tool}": name for tool, name in TOOL_NAMES.items()} | {
    "tools.google_search.enterprise_web_search": _("Enterprise web search"),
    "tools.mcp_server.allowed_tools": _("an MCP server's allowed tools"),
}


class Tools(Section):
    id = "tools"
    title = _("Built-in tools")
    template = "workbench/settings/_tools.html"
    names_by_tool = {tool: {tool, *options} for tool, options in OPTIONS.items()}
    fields = {
        name: field
        for tool, options in OPTIONS.items()
        for name, field in {tool: SwitchField(label=TOOL_NAMES[tool]), **options}.items()
    }

    def check(self, form: forms.Form, user: User) -> None:
        cleaned = form.cleaned_data
        for tool, options in OPTIONS.items():
            if not cleaned.get(tool):
                # They are out of sight and not sent, so they must not stand in the way.
                for name in options:
                    form.errors.pop(name, None)
            elif all(name in cleaned for name in options):
                for name, message in _faults(tool, cleaned, user):
                    form.add_error(name, message)

    def settings(self, cleaned: JsonObject) -> JsonObject:
        tools = []
        for tool in filter(cleaned.get, OPTIONS):
            if tool == "mcp_server":
                tools += cleaned.get("mcp_servers", [])
            else:
                tools.append(without_unset({"type": tool, **_options(tool, cleaned)}))
        return {"tools": tools}

    def values(self, settings: Settings) -> JsonObject:
        values: JsonObject = {}
        for tool in settings.tools:
            values |= {tool["type"]: True, **_option_values(tool)}
        return values | {"mcp_servers": [_as_listed(tool) for tool in settings.tools if tool["type"] == "mcp_server"]}

    def notes(self, settings: Settings, facts: ModelFacts) -> Iterator[Note]:
        for name in ADAPTERS[settings.protocol].unplaced(settings) if settings.tools else ():
            if name == "tools.mcp_server.allowed_tools":
                yield "mcp_servers", gettext("This API cannot limit a server's tools, so all of them are allowed.")
            elif name.startswith("tools."):
                yield name.rpartition(".")[2], gettext("Not sent with this API.")

    def summary(self, form: forms.Form, settings: Settings) -> str:
        return ", ".join(str(_SHORT_NAMES[tool]) for tool in filter(form.cleaned_data.get, OPTIONS)) or gettext("Off")

    def label_of(self, setting: str) -> Any:
        return _UNPLACED_LABELS.get(setting)

    def described(self, stored: JsonObject) -> Iterator[tuple[Any, Any]]:
        for tool in stored.get("tools", []):
            options = {name: value for name, value in tool.items() if name not in ("type", "secret")}
            if "secret" in tool:
                options["headers"] = gettext("hidden")
            yield TOOL_NAMES.get(tool["type"], tool["type"]), options or True


def _options(tool: str, cleaned: JsonObject) -> JsonObject:
    match tool:
        case "google_search":
            return {"search_types": list(filter(cleaned.get, SEARCH_TYPES))}
        case "google_maps":
            return {name: cleaned.get(name) for name in OPTIONS[tool]}
        case "file_search":
            stores = [name if "/" in name else f"fileSearchStores/{name}" for name in cleaned.get("file_stores", [])]
            return {
                "file_search_store_names": stores,
                "top_k": cleaned.get("file_top_k"),
                "metadata_filter": cleaned.get("metadata_filter"),
            }
        case "computer_use":
            return {
                "environment": cleaned.get("environment") or "browser",
                "excluded_predefined_functions": cleaned.get("excluded_actions"),
            }
        case "retrieval":
            config = without_unset({"engine": cleaned.get("search_engine"), "datastores": cleaned.get("datastores")})
            return {"retrieval_types": ["vertex_ai_search"], "vertex_ai_search_config": config or None}
    return {}


def _option_values(tool: JsonObject) -> JsonObject:
    """The reverse of `_options`."""
    match tool["type"]:
        case "google_search":
            return dict.fromkeys(tool.get("search_types", ()), True)
        case "google_maps":
            return {name: tool.get(name) for name in OPTIONS["google_maps"]}
        case "file_search":
            return {
                "file_stores": tool.get("file_search_store_names"),
                "file_top_k": tool.get("top_k"),
                "metadata_filter": tool.get("metadata_filter"),
            }
        case "computer_use":
            environment = "" if tool.get("environment") == "browser" else tool.get("environment")
            return {"environment": environment, "excluded_actions": tool.get("excluded_predefined_functions")}
        case "retrieval":
            config = tool.get("vertex_ai_search_config", {})
            return {"search_engine": config.get("engine"), "datastores": config.get("datastores")}
    return {}


def _as_listed(server: JsonObject) -> JsonObject:
    """As <mcp-servers> keeps it."""
    allowed = (server.get("allowed_tools") or [{}])[0]
    stated = {name: server.get(name) for name in ("name", "url", "secret")}
    return without_unset(stated | {"mode": allowed.get("mode"), "tools": "\n".join(allowed.get("tools", ()))})


def _faults(tool: str, cleaned: JsonObject, user: User) -> Iterator[tuple[str, str]]:
    match tool:
        case "google_maps" if (cleaned["latitude"] is None) != (cleaned["longitude"] is None):
            missing = "latitude" if cleaned["latitude"] is None else "longitude"
            yield missing, gettext("A location needs both a latitude and a longitude.")
        case "file_search" if not cleaned["file_stores"]:
            yield "file_stores", gettext("Name a store to search, or turn file search off.")
        case "mcp_server" if not cleaned["mcp_servers"]:
            yield "mcp_servers", gettext("Add a server, or turn MCP servers off.")
        case "mcp_server":
            try:
                secrets_for(user, cleaned["mcp_servers"])
            except ValidationError as error:
                yield "mcp_servers", error.messages[0]
