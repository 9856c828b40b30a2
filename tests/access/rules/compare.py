from tests.access.rule import EDITORS, MEMBERS, Rule


def position(world):
    return world.position


RULES = {
    "compare:board": Rule("POST", MEMBERS, data=position),
    "compare:choose": Rule("POST", MEMBERS, data=position),
    **{
        f"compare:{name}": Rule("POST", EDITORS, data=position)
        for name in ("add", "remove", "keep", "run", "offer_repeat", "repeat")
    },
    "compare:differences": Rule("GET", MEMBERS, data=lambda world: {"A": world.run.pk, "B": world.run.pk}),
    "compare:variation": Rule("GET", MEMBERS, lambda world: [world.run.pk]),
}
