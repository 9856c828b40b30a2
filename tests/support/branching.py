"""A stored conversation that is changed through Django's test client."""

import re

import pytest

from playground.conversations.lanes import move_to
from playground.gemini.settings import Settings
from playground.runs.branches import Tree
from playground.runs.events import pack
from playground.runs.jobs import Prompt, prepare_job, store_prompt, store_run
from playground.runs.models import EventLog, Run, Turn
from tests.access.world import World
from tests.support.upstream import chunk


class Talk(World):
    """Its replies are stored as a model's would be. No request is ever sent."""

    def __init__(self, client):
        super().__init__("http://127.0.0.1:9", None)
        self.client, self.tip = client, None
        self.sign_in("owner")

    def sign_in(self, name):
        self.client.force_login(self.people[name])

    def exchange(self, prompt, *parts, status="complete", content=None, upstream_ids=(), **settings):
        prompt = Prompt(prompt) if isinstance(prompt, str) else prompt
        after = Turn.objects.filter(pk=self.tip).first()
        job = prepare_job(self.owner, self.connection, Settings(**settings), after, prompt)
        run = store_run(job, store_prompt(self.owner, self.conversation.thread_id, after, prompt), "a-worker")
        run.turn.content = content or chunk(*parts, finish="STOP")
        run.turn.save()
        Run.objects.filter(pk=run.pk).update(status=status, upstream_ids=list(upstream_ids), output_tokens=5)
        EventLog.objects.create(run=run, packed=pack([]))
        self.conversation.lanes.get_or_create(defaults={"tip": run.turn})
        move_to(self.owner, self.conversation, run.pk)
        self.tip = run.pk
        return run.turn

    def post(self, path, **fields):
        response = self.client.post(path, {"conversation": self.conversation.pk, "tip": self.tip or "", **fields})
        if tip := re.search(r'name="tip" value="(\d+)"', response.text):
            self.tip = int(tip[1])
        return response

    def save(self, turn_id, *passages, **fields):
        return self.post(f"/turns/{turn_id}/save/", passages=passages, **fields)

    @property
    def branch(self):
        return Tree(self.conversation.thread_id).branch(self.tip)

    def next_body(self, **settings):
        """What one more prompt would send."""
        after = Turn.objects.get(pk=self.tip)
        return prepare_job(self.owner, self.connection, Settings(**settings), after, Prompt("Next")).request.body

    def history(self):
        return [
            "+".join(part.get("text") or next(iter(part)) for part in content["parts"])
            for content in self.next_body()["contents"][:-1]
        ]


@pytest.fixture
def talk(db, client, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return Talk(client)
