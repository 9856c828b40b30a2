from tests.access.rule import LINK_HOLDER, OWNER, Rule

SHOWN = {
    "page": lambda world: [],
    "earlier": lambda world: [world.run.pk],
    "download": lambda world: [],
    "file": lambda world: [world.picture.pk],
    "thumbnail": lambda world: [world.picture.pk],
}


def branch(world):
    return [world.conversation_id, world.run.pk]


def by_token(more, method="GET"):
    return Rule(method, LINK_HOLDER, lambda world: [world.token, *more(world)], has_token=True)


def previewed(more):
    return Rule("GET", OWNER, lambda world: [*branch(world), "plain", *more(world)])


RULES = {
    **{f"sharing:{name}": by_token(more) for name, more in SHOWN.items()},
    **{f"sharing:preview_{name}": previewed(more) for name, more in SHOWN.items()},
    "sharing:check": by_token(SHOWN["page"]),
    "s/<slug:token>/socket/": by_token(SHOWN["page"], "SOCKET"),
    "sharing:dialog": [Rule("GET", OWNER, branch), Rule("POST", OWNER, branch)],
    "sharing:revoke": Rule("POST", OWNER, lambda world: [world.link.pk]),
    "sharing:qr_code": Rule("GET", OWNER, lambda world: [world.link.pk]),
}
