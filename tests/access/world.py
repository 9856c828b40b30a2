"""One team, one conversation that it may edit, and everyone who might ask for them."""

from functools import cached_property
from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image

from playground.accounts.models import User
from playground.connections.models import Connection
from playground.conversations.lanes import start_lane
from playground.conversations.models import Conversation
from playground.files.store import store_upload
from playground.gemini.settings import Settings
from playground.runs.events import pack
from playground.runs.jobs import Prompt, prepare_job, store_prompt, store_run
from playground.runs.models import EventLog, Run, Thread
from playground.sharing.links import create_link
from playground.teams.models import Team
from tests.support.upstream import chunk

PRIVATE_WORD = "zebracorn"
"""In the title and every turn. No refusal may hold it."""


class World:
    """Things are made when a rule first names them. All belong to `owner`, who also owns the team."""

    def __init__(self, upstream_url, monkeypatch):
        self.upstream_url, self.monkeypatch = upstream_url, monkeypatch
        self.people = {name: User.objects.create(username=name) for name in ("owner", "editor", "viewer", "outsider")}
        self.people["administrator"] = User.objects.create(username="administrator", is_superuser=True)
        self.owner = self.people["owner"]
        self.team = Team.objects.create(name="Support")
        for role in ("owner", "editor", "viewer"):
            self.team.memberships.create(user=self.people[role], role=role)

    @cached_property
    def connection(self):
        """The owner's personal one."""
        connection = Connection(owner=self.owner, name="Personal", base_url=self.upstream_url)
        connection.set_key("a-key-for-the-fake-upstream")
        connection.save()
        return connection

    @cached_property
    def picture(self):
        """Sent with the prompt."""
        return self._new_picture()

    @cached_property
    def unsent_picture(self):
        return self._new_picture()

    @cached_property
    def conversation(self):
        return Conversation.objects.create(
            owner=self.owner, thread=Thread.objects.create(), title=PRIVATE_WORD, team=self.team, team_can_edit=True
        )

    @cached_property
    def run(self):
        """A grounded reply that waits for the result of a call."""
        prompt = Prompt(PRIVATE_WORD, [self.picture])
        job = prepare_job(self.owner, self.connection, Settings(), None, prompt)
        run = store_run(job, store_prompt(self.owner, self.conversation.thread_id, None, prompt), "a-worker")
        content = chunk(PRIVATE_WORD, {"functionCall": {"name": "look_up", "args": {}}}, finish="STOP")
        content["candidates"][0]["groundingMetadata"] = {"searchEntryPoint": {"renderedContent": "<p>More</p>"}}
        run.turn.content = content
        run.turn.save()
        Run.objects.filter(pk=run.pk).update(status="needs-action")
        EventLog.objects.create(run=run, packed=pack([]))
        start_lane(self.conversation, run.turn, {"model": run.model})
        return run

    @property
    def conversation_id(self):
        """Of the conversation with its turns in it."""
        return self.run.turn.thread.conversation.pk

    @property
    def position(self):
        return {"conversation": self.conversation_id, "tip": self.run.pk}

    @cached_property
    def link(self):
        """For anyone who has it."""
        return create_link(self.conversation, self.run.pk, is_public=True, is_live=True)

    @property
    def token(self):
        return self.link.get_absolute_url().split("/")[2]

    def _new_picture(self):
        Image.new("RGB", (8, 8)).save(buffer := BytesIO(), "PNG")
        return store_upload(self.owner, "picture.png", ContentFile(buffer.getvalue()))
