from playground.comments.discussions import start_discussion
from playground.comments.models import Comment
from tests.access.rule import MEMBERS, OWNER, Rule
from tests.access.world import PRIVATE_WORD


def owners_comment(world):
    start_discussion(world.owner, world.run.turn, PRIVATE_WORD)
    return Comment.objects.last()


def conversation(world):
    return [owners_comment(world).discussion.conversation_id]


def discussion(world):
    return [owners_comment(world).discussion_id]


def comment(world):
    return [owners_comment(world).pk]


def text(world):
    return {"text": "A remark"}


RULES = {
    "comments:panel": Rule("GET", MEMBERS, conversation),
    "comments:counts": Rule("GET", MEMBERS, conversation),
    "comments:start": Rule("POST", MEMBERS, lambda world: [world.run.pk], text),
    "comments:reply": Rule("POST", MEMBERS, discussion, text),
    "comments:resolve": Rule("POST", MEMBERS, discussion),
    "comments:reopen": Rule("POST", MEMBERS, discussion),
    "comments:edit": Rule("POST", OWNER, comment, text),
    "comments:delete": Rule("POST", OWNER, comment),
}
