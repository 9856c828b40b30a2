"""Conversations and saved prompts, made with no upstream."""

import json
import uuid

from playground.branching.grafts import Graft
from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation
from playground.gemini.settings import Settings
from playground.prompts.models import Version
from playground.runs.jobs import Prompt
from playground.runs.models import Thread
from playground.runs.written import reply_content


def conversation_with(user, *turns, origin="", variables=None):
    """A list is a reply's parts. Returns the position at the last turn."""
    graft = Graft(user, None)
    for turn in turns:
        if isinstance(turn, list):
            graft.add_reply(reply_content(turn), origin, Settings(variables=variables or {}))
        else:
            graft.add_prompt(Prompt(turn) if isinstance(turn, str) else turn)
    conversation = Conversation.objects.create(owner=user, thread=Thread.objects.create(), title="Tickets")
    graft.save(conversation.thread_id)
    start_lane(conversation, graft.turns[-1], {})
    return {"conversation": conversation.pk, "tip": graft.turns[-1].pk}


def post_save(client, target=None, name="Triage", team=None, with_examples="on", variables=None, **fields):
    chosen = {"target": target.pk if target else "", "name": name, "team": team.pk if team else ""}
    dialog = {f"library-{key}": value for key, value in (chosen | {"with_examples": with_examples}).items()}
    form = {"conversation": uuid.uuid4(), "model": "gemini-3.5-flash", "variables": json.dumps(variables or {})}
    return client.post("/prompts/save/", form | dialog | fields)


def save(client, *arguments, **fields):
    response = post_save(client, *arguments, **fields)
    assert response.status_code == 200, response.text
    return Version.objects.latest("pk")
