from playground.conversations.trash import move_to_trash
from tests.access.rule import MEMBERS, OWNER, SIGNED_IN, Rule


def conversation(world):
    return [world.conversation_id]


def trashed(world):
    move_to_trash(world.conversation)
    return conversation(world)


RULES = {
    "conversations:more": Rule("GET", SIGNED_IN),
    "conversations:rename": Rule("POST", OWNER, conversation, lambda world: {"title": "Another"}),
    "conversations:team": Rule("POST", OWNER, conversation, lambda world: {"team": world.team.pk, "access": "view"}),
    "conversations:fork": Rule("POST", MEMBERS, conversation),
    "conversations:delete": Rule("POST", OWNER, conversation),
    "conversations:restore": Rule("POST", OWNER, trashed),
    "conversations:destroy": Rule("POST", OWNER, trashed),
    "conversations:shelve": Rule("POST", MEMBERS, conversation, lambda world: {"shelf": "pinned"}),
    "conversations:archived": Rule("GET", SIGNED_IN),
    "conversations:trash": Rule("GET", SIGNED_IN),
    "conversations:empty_trash": Rule("POST", SIGNED_IN),
}
