import io

import pytest

from playground.conversations.models import Conversation
from playground.conversations.signals import branch_grew
from playground.conversations.titles import title_for
from playground.files.store import store_upload
from playground.runs.jobs import Prompt, store_prompt
from playground.runs.models import Run, Thread, Turn
from tests.support.workbench_fixtures import bench, upstream  # noqa: F401


class Talk:
    """A conversation written straight into the database."""

    def __init__(self, owner):
        self.owner = owner
        self.conversation = Conversation.objects.create(owner=owner, thread=Thread.objects.create())

    def ask(self, text, after=None, files=None, **reply):
        prompt = Prompt(text, [store_upload(self.owner, name, io.BytesIO(files[name])) for name in files or ()])
        self.conversation.title = self.conversation.title or title_for(prompt)
        self.conversation.save()
        self.files = prompt.attachments
        return self.answer(store_prompt(self.owner, self.conversation.thread_id, after and after.turn, prompt), **reply)

    def answer(self, prompt, status="complete", **settings):
        turn = Turn.objects.create(thread_id=prompt.thread_id, parent=prompt, role="model")
        run = Run.objects.create(turn=turn, user=self.owner, status=status, settings=settings, request={})
        branch_grew.send(Conversation, conversation=self.conversation, prompt=prompt, run=run)
        return run

    def dialog(self, tip):
        return f"/share/{self.conversation.pk}/{tip.pk}/"


@pytest.fixture
def talk(owner):
    return Talk(owner)
