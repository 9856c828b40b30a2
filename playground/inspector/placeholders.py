"""Named stand-ins for the secrets of a request's body."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from playground.gemini.endpoint import MASK
from playground.gemini.extra import HIDDEN_HEADER
from playground.gemini.json_types import JsonObject


class Placeholder(NamedTuple):
    variable: str
    """Fit to name an environment variable."""
    meaning: str

    @property
    def text(self) -> str:
        """The whole of a string in the body."""
        return f"<{self.variable}>"


def with_placeholders(body: JsonObject) -> tuple[JsonObject, list[Placeholder]]:
    """`body` has its secrets hidden already, as a run's record has."""
    found: list[Placeholder] = []

    def stand_in(variable: str, meaning: str) -> str:
        found.append(Placeholder(variable, meaning))
        return found[-1].text

    def named(value: Any, name: str) -> Any:
        if isinstance(value, dict):
            return {inner: named(item, inner) for inner, item in value.items()}
        if isinstance(value, list):
            return [named(item, name) for item in value]
        if value == HIDDEN_HEADER:
            return stand_in(f"MCP_HEADER_{len(found) + 1}", _("an MCP server's %(name)s header") % {"name": name})
        if name == "uris" and MASK in str(value):
            return stand_in("INBOX_URL", _("the address of your webhook inbox"))
        return value

    return body | {name: named(body[name], name) for name in ("tools", "webhook_config") if name in body}, found
