"""Through Django's test client. Runs are stored and never launched."""

from datetime import timedelta
from decimal import Decimal
from io import BytesIO
from unittest.mock import Mock

import pytest
from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone
from PIL import Image

from playground.connections.models import Connection
from playground.conversations.deleting import delete_conversation
from playground.conversations.models import Conversation
from playground.core import limits
from playground.files.models import Attachment
from playground.files.store import store_upload
from playground.gemini.facts import ModelFacts
from playground.gemini.prompts import inline_part
from playground.gemini.settings import Settings
from playground.runs import service
from playground.runs.badges import badges_of
from playground.runs.jobs import Prompt, prepare_job, store_prompt, store_run
from playground.runs.models import Budget, Run, Thread, Turn, TurnFile
from playground.sharing.links import create_link
from playground.teams.models import Team
from playground.visitors.cost import ceiling_of
from playground.visitors.fixing import fix
from playground.visitors.models import Trial, Use, Visit
from playground.webhooks.deliver.queue import queue_ending
from playground.webhooks.models.outgoing import Delivery
from playground.webhooks.models.webhook import Webhook
from playground.workbench.drafts import first_draft
from tests.support.trying import LIMITS
from tests.support.upstream import chunk


class Demo:
    def __init__(self, owner):
        self.owner, self.client = owner, Client()
        self.client.force_login(owner)
        self.connection = Connection(owner=owner, name="Mine", base_url="http://127.0.0.1:9")
        self.connection.set_key("a-key-that-is-never-sent")
        self.connection.save()
        self.conversation = Conversation.objects.create(owner=owner, thread=Thread.objects.create(), title="Demo")
        self.run = self.run_as_owner(Settings(temperature=0.5))
        end_runs()
        self.link = create_link(self.conversation, self.run.pk, is_public=True)
        self.url = f"/try-it/{self.link.pk}/"

    def run_as_owner(self, settings):
        job = prepare_job(self.owner, self.connection, settings, None, Prompt("Hi"))
        return store_run(job, store_prompt(self.owner, self.conversation.thread_id, None, Prompt("Hi")), "worker")

    def turn_on(self, **fields):
        return self.client.post(self.url, LIMITS | {"source": self.run.pk} | fields)

    def visitor(self, address="192.0.2.1"):
        return Visitor(self.link.get_absolute_url(), address)

    @property
    def used(self):
        return Trial.objects.get().runs_used


class Visitor:
    def __init__(self, url, address):
        self.url, self.client, self.after = url, Client(REMOTE_ADDR=address), ""
        self.page = self.client.get(f"{url}try")

    def send(self, prompt):
        state = self.client.post(f"{self.url}try/send", {"prompt": prompt, "after": self.after}).json()
        self.after = state.get("after", self.after)
        return "" if "after" in state else state["notice"]

    def ask(self, prompt="Hello"):
        """The refusal, if there is one."""
        refusal = self.send(prompt)
        end_runs()
        return refusal

    def start_over(self):
        self.after = self.client.post(f"{self.url}try/start-over").json()["after"]


def end_runs():
    Turn.objects.filter(run__status="running").update(content=chunk("An answer", finish="STOP"))
    Run.objects.update(status="complete")


@pytest.fixture
def demo(owner, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr(service, "_runner", Mock(channel="worker"))
    return Demo(owner)


def test_it_is_off_until_the_owner_turns_it_on(demo):
    assert demo.visitor().page.status_code == 404
    assert "This can cost at most $" in demo.client.get(demo.url).text
    assert not Trial.objects.exists()
    demo.turn_on()
    page = demo.visitor().page
    assert "can read what you type" in page.text
    assert page.cookies["visitor"]["path"] == demo.link.get_absolute_url()
    assert f'href="{demo.link.get_absolute_url()}try"' in Client().get(demo.link.get_absolute_url()).text


@pytest.mark.parametrize("value", ["", "0", "1e99"])
def test_every_limit_is_required(demo, value):
    response = demo.turn_on(**dict.fromkeys(LIMITS, value))
    assert set(response.context["form"].errors) == set(LIMITS)
    assert not Trial.objects.exists()


def test_settings_that_the_owner_was_not_shown_are_not_fixed(demo):
    assert "The branch has changed" in demo.turn_on(source=demo.run.pk + 1).text
    assert not Trial.objects.exists()


def test_what_a_stranger_must_not_drive_is_dropped_and_named():
    source = Settings(
        protocol="interactions",
        temperature=0.0,
        max_output_tokens=60_000,
        candidate_count=4,
        agent="deep-research-1",
        background=True,
        store=True,
        webhook_uris=["https://example.com/hook"],
        webhook_inbox=True,
        tools=[{"type": "mcp_server", "secret": "1"}, {"type": "google_search"}],
        functions=[{"name": "answered"}, {"name": "unanswered"}],
        allowed_functions=["answered", "unanswered"],
        mock_results={"answered": 1},
        response_modalities=["text", "video"],
        extra={"generation_config": {"max_output_tokens": None}},
    )
    fixed = fix(Trial(source_settings=source.to_json(), output_tokens=100))
    assert fixed.settings == Settings(
        protocol="interactions",
        temperature=0.0,
        max_output_tokens=100,
        store=False,
        functions=[{"name": "answered"}],
        allowed_functions=["answered"],
        response_modalities=["text"],
    )
    named = ("deep-research-1", "background", "Storing", "webhook", "candidates", "mcp_server, google_search")
    for word, words in zip((*named, "unanswered", "video", "extra JSON"), fixed.dropped, strict=True):
        assert word in words


def test_the_ceiling_prices_each_run_left_as_the_last_of_a_full_thread(monkeypatch):
    facts = ModelFacts("m", input_price=Decimal(1), output_price=Decimal(10))
    monkeypatch.setattr("playground.visitors.cost.model_facts", lambda *_: facts)
    trial = Trial(total_runs=12, runs_used=2, thread_runs=3, input_characters=100, output_tokens=50)
    sent = len('["", [], null]') + 3 * 400 + 2 * 50
    assert ceiling_of(trial, None).cost == Decimal(10 * (sent + 50 * 10)) / 10**6


def test_a_refused_or_repeated_prompt_uses_no_run(demo):
    demo.turn_on(input_characters=5)
    visitor = demo.visitor()
    assert "has 6 characters, and the limit is 5" in visitor.send("123456")
    assert visitor.send(" \n") == "Type a prompt first."
    assert visitor.send("12\r\n45") == ""
    assert "still running" in visitor.send("More")
    visitor.after = ""
    assert visitor.send("12\r\n45") == ""
    visitor.client.cookies.pop("visitor")
    assert "cookie" in visitor.send("Hi")
    assert (demo.used, Visit.objects.count(), Use.objects.count()) == (1, 1, 1)


def test_the_rate_outlasts_starting_over_deletion_and_a_dropped_cookie(demo):
    demo.turn_on(visitor_runs_per_hour=2, address_runs_per_hour=3)
    visitor = demo.visitor("2001:db8::1")
    assert [visitor.ask(), visitor.ask()] == ["", ""]
    visitor.start_over()
    demo.client.post(f"{demo.url}delete-threads/")
    assert visitor.ask() == "You have used your runs for this hour. Try again in 60 minutes."
    assert demo.visitor("2001:db8::2").ask() == ""
    assert "your network" in demo.visitor("2001:db8::3").ask()
    assert demo.visitor().ask() == ""
    Use.objects.update(used_at=timezone.now() - timedelta(minutes=61))
    assert visitor.ask() == ""
    assert (demo.used, Use.objects.count()) == (5, 1)


def test_a_full_thread_can_be_started_over_and_the_owner_reads_both(demo):
    demo.turn_on(thread_runs=1, total_runs=2)
    visitor = demo.visitor()
    visitor.ask("<b>First</b>")
    assert "Start over" in visitor.ask("Second")
    visitor.start_over()
    assert visitor.ask("Third") == ""
    assert "First" not in visitor.client.get(f"{visitor.url}try").text
    listing = demo.client.get(demo.url).text
    assert "2 of 2 runs used" in listing
    assert "Third" in listing
    old = Visit.objects.get(is_current=False)
    assert "&lt;b&gt;First" in demo.client.get(old.get_absolute_url()).text

    demo.client.post(f"{demo.url}off/")
    assert visitor.client.post(f"{visitor.url}try/send", {"prompt": "Hi"}).status_code == 404
    demo.turn_on(total_runs=2)
    assert "used all its runs" in demo.visitor().ask()


def test_the_connection_is_checked_on_every_run(demo):
    demo.turn_on()
    visitor = demo.visitor()
    Connection.objects.filter(pk=demo.connection.pk).update(owner=None)
    assert "cannot answer" in visitor.ask()
    assert "cannot run on this connection" in demo.client.get(demo.url).text
    assert (demo.used, Visit.objects.count()) == (0, 0)
    Connection.objects.filter(pk=demo.connection.pk).update(allows_guests=True)
    assert visitor.ask() == ""


def test_a_spent_budget_refuses_without_naming_money_or_using_a_run(demo):
    demo.turn_on(output_tokens=5000)
    team = Team.objects.create(name="Support")
    team.memberships.create(user=demo.owner, role="owner")
    Connection.objects.filter(pk=demo.connection.pk).update(owner=None, team=team, allows_guests=True)
    visitor = demo.visitor()
    assert visitor.ask() == ""
    Budget.objects.create(team=team, member_dollars=Decimal("0.01"))
    assert visitor.ask("More") == "This link cannot answer at the moment. Tell the person who shared it."
    assert demo.used == 1


def test_visitors_runs_are_none_of_the_owners_own_work(demo, monkeypatch):
    monkeypatch.setattr(limits, "RUNS_AT_ONCE_PER_USER", 1)
    monkeypatch.setattr(limits, "VISITOR_RUNS_AT_ONCE_PER_OWNER", 2)
    demo.turn_on()
    own = demo.run_as_owner(Settings(model="the-owners-last"))
    assert [demo.visitor().send("Hi")[:11] for _ in range(3)] == ["", "", "Many people"]
    Run.objects.filter(pk=own.pk).update(status="complete")
    assert badges_of(demo.owner.pk) == {}
    assert first_draft(demo.owner, [demo.connection])["model"] == "the-owners-last"
    assert demo.run_as_owner(Settings()).is_running

    end_runs()
    Webhook.objects.create(owner=demo.owner, is_local=True, events=["interaction.completed"])
    queue_ending(Run.objects.filter(purpose="guest").first(), Mock())
    assert not Delivery.objects.exists()


@pytest.mark.parametrize("deleted", ["thread", "link", "conversation", "owner"])
def test_a_reply_s_file_is_its_visitors_alone_and_goes_with_the_thread(demo, deleted):
    demo.turn_on()
    visitor, other = demo.visitor(), demo.visitor()
    visitor.ask()
    visit = Visit.objects.get()
    Image.new("RGB", (8, 8)).save(buffer := BytesIO(), "PNG")
    picture = store_upload(demo.owner, "picture.png", ContentFile(buffer.getvalue()))
    Turn.objects.filter(pk=visitor.after).update(content=chunk(inline_part(picture.pk, "image/png"), finish="STOP"))
    TurnFile.objects.create(turn_id=visitor.after, attachment=picture)
    url = f"{visitor.url}files/{picture.pk}"
    assert [each.client.get(url).status_code for each in (visitor, other)] == [200, 404]
    assert demo.client.get(f"{visit.get_absolute_url()}files/{picture.pk}").status_code == 200

    {
        "thread": lambda: demo.client.post(f"{visit.get_absolute_url()}delete/"),
        "link": demo.link.delete,
        "conversation": lambda: delete_conversation(demo.conversation),
        "owner": demo.owner.delete,
    }[deleted]()
    assert not Thread.objects.filter(pk=visit.thread_id).exists()
    assert not Attachment.objects.exists()
