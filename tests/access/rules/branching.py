from tests.access.rule import EDITORS, MEMBERS, SIGNED_IN, Rule


def reply(world):
    return [world.run.pk]


def prompt(world):
    return [world.run.turn.parent_id]


def edit(world):
    return world.position | {"passages": "Other words"}


RULES = {
    "branching:editor": Rule("GET", EDITORS, reply),
    "branching:save": Rule("POST", EDITORS, reply, edit),
    "branching:save_and_run": Rule("POST", EDITORS, prompt, edit),
    "branching:remove": Rule("POST", EDITORS, reply, lambda world: world.position),
    "branching:overview": Rule("GET", MEMBERS, reply),
    "branching:settings": Rule("GET", EDITORS, reply),
    "branching:examples": Rule("GET", SIGNED_IN),
    "branching:add_examples": Rule("POST", EDITORS, data=lambda world: world.position),
}
