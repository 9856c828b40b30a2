import io
import json
import zipfile

from django.db import connection
from django.test.utils import CaptureQueriesContext

from playground.conversations.models import Conversation
from playground.transfer.archive.writing import archive_of
from tests.support.imports import model, send, studio, user


def exported(owner):
    """The prompts of each conversation by its title, and the number of queries."""
    with CaptureQueriesContext(connection) as queries:
        content = b"".join(archive_of(owner, Conversation.objects.order_by("thread_id")))
    archive = zipfile.ZipFile(io.BytesIO(content))
    described = [json.loads(archive.read(name)) for name in archive.namelist()[1:]]
    prompts = {
        each["title"]: [turn["content"]["parts"][0]["text"] for turn in each["turns"][::2]] for each in described
    }
    return prompts, len(queries)


def add(client, exchanges):
    send(client, files={title: studio(*[user(title), model("Yes.")] * count) for title, count in exchanges.items()})
    return {title: [title] * count for title, count in exchanges.items()}


def test_short_conversations_share_their_queries_and_each_keeps_its_own_turns(client, owner):
    client.force_login(owner)
    expected = add(client, {"First": 1, "Second": 2})
    _prompts, queries = exported(owner)

    expected |= add(client, {f"Short {number}": 1 for number in range(30)})
    assert exported(owner) == (expected, queries)

    expected |= add(client, {"Long": 60, "Last": 1})
    assert exported(owner)[0] == expected
