from tests.access.rule import OWNER, SIGNED_IN, Rule

RULES = {
    route: [Rule("GET", SIGNED_IN), Rule("GET", OWNER, data=lambda world: {"team": world.team.pk, "by": "member"})]
    for route in ("usage:page", "usage:download")
}
