"""A conversation of one prompt and one reply, stored directly and shared with a team that has a viewer."""

import json
from types import SimpleNamespace

import pytest
from django.test import Client

from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation
from playground.gemini.prompts import prompt_content
from playground.runs.events import Event, EventKind, Progress, pack
from playground.runs.models import EventLog, Run, Thread, Turn
from playground.teams.models import Membership, Role, Team
from tests.support.upstream import chunk


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def add_prompt(thread, parent, author, text="Hello", parts=()):
    content = prompt_content(text, list(parts), ())
    return Turn.objects.create(thread=thread, parent=parent, author=author, role="user", content=content)


def events_of(*responses):
    return [Event(0, EventKind.SENT), *(Event(5, EventKind.RECEIVED, json.dumps(each)) for each in responses)]


def add_reply(prompt, *responses, protocol="generate", **fields):
    events = events_of(*responses or [chunk({"text": "Hi there"}, finish="STOP")])
    fold = Progress(protocol, events).fold
    fold.conclude()
    turn = Turn.objects.create(
        thread=prompt.thread,
        parent=prompt,
        author=prompt.author,
        role="model",
        protocol=protocol,
        content=fold.content(),
    )
    usual = {
        "settings": {"model": "m", "protocol": protocol},
        "request": {"url": "https://own.example/m", "body": {}},
        "status": "complete",
    }
    run = Run.objects.create(turn=turn, user=prompt.author, model="m", **usual | fields)
    if not run.is_running:
        EventLog.objects.create(run=run, packed=pack(events))
    return turn


@pytest.fixture
def shared(owner, django_user_model):
    viewer = django_user_model.objects.create_user("viewer")
    team = Team.objects.create(name="Research")
    Membership.objects.create(team=team, user=owner, role=Role.OWNER)
    Membership.objects.create(team=team, user=viewer, role=Role.VIEWER)
    thread = Thread.objects.create()
    prompt = add_prompt(thread, None, owner)
    reply = add_reply(prompt)
    conversation = Conversation.objects.create(owner=owner, thread=thread, title="Plans", team=team)
    start_lane(conversation, reply, {"model": "m"})
    return SimpleNamespace(
        conversation=conversation,
        thread=thread,
        prompt=prompt,
        reply=reply,
        team=team,
        viewer=viewer,
        as_owner=client_of(owner),
        as_viewer=client_of(viewer),
    )
