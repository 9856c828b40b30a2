from tests.access.rule import MEMBERS, OWNER, SIGNED_IN, Rule


def conversation(world):
    return [world.conversation_id]


RULES = {
    "conversations:more": Rule("GET", SIGNED_IN),
    "conversations:rename": Rule("POST", OWNER, conversation, lambda world: {"title": "Another"}),
    "conversations:team": Rule("POST", OWNER, conversation, lambda world: {"team": world.team.pk, "access": "view"}),
    "conversations:fork": Rule("POST", MEMBERS, conversation),
    "conversations:delete": Rule("POST", OWNER, conversation),
}
