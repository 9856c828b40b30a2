import json
from importlib import import_module

from django.apps import apps

from playground.conversations.lanes import place_of
from playground.conversations.models import Conversation, Lane
from playground.runs.models import Thread, Turn

migration = import_module("playground.conversations.migrations.0003_seat_the_owners")


def test_a_stored_lane_looks_the_same_to_its_owner_and_keeps_nothing_personal(owner, outsider):
    conversation = Conversation.objects.create(owner=owner, thread=Thread.objects.create(), title="Old")
    tip = Turn.objects.create(thread=conversation.thread, role="model")
    servers = json.dumps([{"name": "shop", "url": "https://mcp.example/", "secret": "MINE"}], separators=(",", ":"))
    personal = {"prompt": "MINE", "attachments": ["MINE"], "connection": "MINE", "webhook_uris": "MINE"}
    draft = {"model": "gemini-3.5-flash", "mcp_servers": servers, **personal}
    Lane.objects.create(conversation=conversation, tip=tip, draft=draft)

    migration.seat_the_owners(apps, None)

    place = place_of(owner, conversation)
    assert (place.draft, place.tip_id) == (draft, tip.pk)
    others = place_of(outsider, conversation).draft
    assert others.keys() == {"model", "mcp_servers"}
    assert "MINE" not in json.dumps(others)
