from tests.access.rule import MEMBERS, SIGNED_IN, Rule

RULES = {
    "search:page": Rule("GET", SIGNED_IN, data=lambda world: {"q": "a"}),
    "search:turn": Rule("GET", MEMBERS, lambda world: [world.run.pk]),
    "search:dialog": Rule("GET", SIGNED_IN),
    "search:results": Rule("GET", SIGNED_IN, data=lambda world: {"q": "a"}),
}
