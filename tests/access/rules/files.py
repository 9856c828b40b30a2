from tests.access.rule import MEMBERS, OWNER, SIGNED_IN, Rule


def sent(world):
    return [world.run.turn.parent.files.get().attachment_id]


def unsent(world):
    return [world.unsent_picture.pk]


RULES = {
    "files:upload": Rule("POST", SIGNED_IN),
    "files:attach_url": Rule("POST", SIGNED_IN),
    "files:chips": Rule("POST", SIGNED_IN),
    "files:content": [Rule("GET", MEMBERS, sent), Rule("GET", OWNER, unsent)],
    "files:thumbnail": [Rule("GET", MEMBERS, sent), Rule("GET", OWNER, unsent)],
    "files:options": Rule("POST", OWNER, sent),
    "files:options_form": Rule("GET", OWNER, sent),
}
