"""The headers of MCP servers. Settings hold an id in their place, which opens them for one user and one URL."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.connections.models import McpSecret
from playground.core.secrets import UnreadableSecretError
from playground.gemini.json_types import JsonObject


def secrets_for(user: User, tools: Sequence[JsonObject]) -> dict[str, dict[str, str]]:
    """The headers that these tools refer to, by id. Raises ValidationError for any that may not be sent."""
    servers = [tool for tool in tools if tool.get("type") == "mcp_server" and tool.get("secret")]
    return {server["secret"]: _headers(user, server) for server in servers}


def own_secret(user: User, id: str) -> McpSecret | None:
    """Another user's and an absent one get the same answer."""
    try:
        return McpSecret.objects.filter(owner=user, pk=id).first()
    except ValidationError:
        return None


def _headers(user: User, server: JsonObject) -> dict[str, str]:
    secret = own_secret(user, server["secret"])
    if secret is None:
        message = _("The headers of the MCP server “%(name)s” were removed, or are someone else's. %(remedy)s")
    elif secret.url != server.get("url"):
        message = _("The headers of the MCP server “%(name)s” were saved for another URL. %(remedy)s")
    else:
        try:
            return secret.headers()
        except UnreadableSecretError:
            message = _(
                "The headers of the MCP server “%(name)s” cannot be decrypted, because the playground's encryption "
                "key has changed. %(remedy)s"
            )
    remedy = _("Edit the server under Built-in tools, and type them again.")
    raise ValidationError(message, params={"name": server.get("name") or server.get("url"), "remedy": remedy})
