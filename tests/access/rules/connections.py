from playground.connections.models import AllowedHost, McpSecret
from tests.access.rule import ADMINISTRATOR, OWNER, SIGNED_IN, Rule


def personal(world):
    return [world.connection.pk]


RULES = {
    "connections:list": Rule("GET", SIGNED_IN),
    "connections:new": Rule("GET", SIGNED_IN),
    "connections:new_for_team": Rule("GET", OWNER, lambda world: [world.team.pk]),
    "ledger:budget": Rule("GET", OWNER, lambda world: [world.team.pk]),
    "connections:first_key": Rule("POST", SIGNED_IN),
    "connections:sandbox": Rule("GET", SIGNED_IN),
    "connections:allowed_hosts": Rule("GET", ADMINISTRATOR),
    "connections:remove_host": Rule("POST", ADMINISTRATOR, lambda world: [AllowedHost.objects.create(host="a").pk]),
    "connections:mcp_server": Rule("GET", SIGNED_IN),
    # It answers alike whatever the id, and removes only the asker's own.
    "connections:remove_mcp_headers": Rule(
        "POST", SIGNED_IN, lambda world: [McpSecret.objects.create(owner=world.owner).pk]
    ),
    "connections:edit": Rule("GET", OWNER, personal),
    "connections:delete": Rule("POST", OWNER, personal),
    "connections:test": Rule("POST", OWNER, personal),
    "connections:models": Rule("GET", OWNER, personal),
    "connections:refresh_models": Rule("POST", OWNER, personal),
    "connections:edit_model": Rule("GET", OWNER, personal),
}
