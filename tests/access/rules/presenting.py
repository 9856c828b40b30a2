from tests.access.rule import EDITORS, LINK_HOLDER, MEMBERS, OWNER, Rule


def conversation(world):
    return [world.conversation_id]


def branch(world):
    return [world.conversation_id, world.run.pk]


def picture(world):
    return [world.conversation_id, world.picture.pk]


def link(world):
    return [world.conversation_id, world.link.pk]


def token(world):
    return [world.token]


def position(world):
    return {"show": "a", "state": "presenting", "step": world.run.pk, "take": 1, "speed": 1}


RULES = {
    "presenting:present": Rule("GET", MEMBERS, conversation),
    "presenting:file": Rule("GET", MEMBERS, picture),
    "presenting:thumbnail": Rule("GET", MEMBERS, picture),
    "presenting:outline": Rule("GET", MEMBERS, branch),
    "presenting:step": Rule("GET", MEMBERS, lambda world: [*branch(world), world.run.pk]),
    "presenting:ask": Rule("POST", EDITORS, branch, lambda world: {"question": "Why?"}),
    "presenting:links": [Rule("GET", OWNER, branch), Rule("POST", OWNER, branch, lambda world: {"access": "public"})],
    "presenting:code": Rule("GET", OWNER, link),
    "presenting:position": Rule("POST", OWNER, link, position),
    "presenting:follow": Rule("GET", LINK_HOLDER, token, has_token=True),
    "presenting:followed_step": Rule("GET", LINK_HOLDER, lambda world: [world.token, world.run.pk], has_token=True),
    "c/<uuid:id>/present/socket/": Rule("SOCKET", MEMBERS, conversation),
    "s/<slug:token>/follow/socket/": Rule("SOCKET", LINK_HOLDER, token, has_token=True),
}
