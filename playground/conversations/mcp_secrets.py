"""A lane's list of MCP servers says only that a server has headers. Each person's seat has the id of their own."""

import json
from collections.abc import Callable, Mapping

from playground.gemini.json_types import JsonObject

NOBODYS = "00000000-0000-0000-0000-000000000000"


def take_secrets(servers: str) -> tuple[str, dict[str, str]]:
    """The list as it may be shared, and the ids that were in it."""
    taken = {}

    def take(server: JsonObject) -> str:
        if server["secret"] != NOBODYS:
            taken[_key(server)] = server["secret"]
        return NOBODYS

    return _replace_secrets(servers, take), taken


def with_secrets(servers: str, secrets: Mapping[str, str]) -> str:
    return _replace_secrets(servers, lambda server: secrets.get(_key(server), NOBODYS))


def _key(server: JsonObject) -> str:
    return f"{server.get('name')} {server.get('url')}"


def _replace_secrets(text: str, secret_of: Callable[[JsonObject], str]) -> str:
    try:
        servers = json.loads(text)
        with_headers = [server for server in servers if isinstance(server, dict) and server.get("secret")]
    except (ValueError, TypeError, RecursionError):
        return text
    for server in with_headers:
        server["secret"] = secret_of(server)
    return json.dumps(servers, ensure_ascii=False, separators=(",", ":")) if with_headers else text
