from tests.access.rule import MEMBERS, SIGNED_IN, Rule


def conversation(world):
    return [world.conversation_id]


RULES = {
    "transfer:one_archive": Rule("GET", MEMBERS, conversation),
    "transfer:one_markdown": Rule("GET", MEMBERS, conversation),
    "transfer:whole_archive": Rule("GET", SIGNED_IN),
    "transfer:whole_markdown": Rule("GET", SIGNED_IN),
}
