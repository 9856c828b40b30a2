"""What the built-in tools, and what becomes of a URL, are called."""

from django.utils.translation import gettext_lazy as _

TOOL_NAMES = {
    "google_search": _("Google Search"),
    "url_context": _("URL context"),
    "code_execution": _("Code execution"),
    "google_maps": _("Google Maps"),
    "file_search": _("File search"),
    "computer_use": _("Computer use"),
    "mcp_server": _("MCP servers"),
    "retrieval": _("Retrieval"),
}
_FETCH_STATUSES = {
    "success": _("Read"),
    "error": _("Could not be read"),
    "paywall": _("Behind a paywall"),
    "unsafe": _("Refused as unsafe"),
    "unspecified": _("No status given"),
}


def tool_name(tool: str) -> str:
    return str(TOOL_NAMES.get(tool, tool))


def fetch_status(status: str) -> str:
    return str(_FETCH_STATUSES.get(status or "unspecified", status))
