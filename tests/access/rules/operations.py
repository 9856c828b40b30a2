from tests.access.rule import ADMINISTRATOR, EVERYONE, NOBODY, OWNER, Rule

RULES = {
    "health": Rule("GET", EVERYONE),
    "ready": Rule("GET", EVERYONE),
    # It takes a token of its own, and no session.
    "metrics": Rule("GET", NOBODY),
    "delete_account": Rule("GET", OWNER | ADMINISTRATOR, lambda world: [world.owner.pk]),
}
