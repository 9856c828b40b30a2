import re
from datetime import timedelta

import pytest
from django.utils import timezone

from playground.conversations.listing import PAGE_SIZE
from playground.conversations.models import Conversation
from playground.conversations.titles import title_for
from playground.files.models import Attachment
from playground.runs.jobs import Prompt
from playground.runs.models import Thread
from tests.support.files import image
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import eventually


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Hello", "Hello"),
        ("\n# Plan a  trip\nto Rome", "Plan a trip to Rome"),
        ("Extract the fields of this ticket. It follows.", "Extract the fields of this ticket"),
        ("请简要解释什么是可观测性。然后举例", "请简要解释什么是可观测性"),
        ("word " * 100, f"{'word ' * 11}word…"),
        ("a\0b", "a\ufffdb"),
        ("###", "photo.png"),
        ("", "photo.png"),
    ],
)
def test_the_title_comes_from_the_first_prompt(text, title):
    assert title_for(Prompt(text, [Attachment(name="photo.png")])) == title


def test_the_list_is_grouped_by_day_and_paged_with_a_fixed_number_of_queries(
    client, owner, django_assert_max_num_queries
):
    for days in range(PAGE_SIZE + 5):
        at = timezone.now() - timedelta(days=days)
        Conversation.objects.create(owner=owner, thread=Thread.objects.create(), title=f"Day {days}", active_at=at)
    client.force_login(owner)
    with django_assert_max_num_queries(8):
        first = client.get("/accounts/").text
    assert re.findall("<h2>(Today|Yesterday|Last week|Earlier)", first) == [
        "Today",
        "Yesterday",
        "Last week",
        "Earlier",
    ]
    rest = client.get(re.search(r'hx-get="(/conversations/more/[^"]+)', first)[1].replace("&amp;", "&")).text
    assert re.findall(r"Day (\d+)", first + rest) == [str(days) for days in range(PAGE_SIZE + 5)]
    assert "<h2>" not in rest


def test_a_conversation_can_be_renamed_and_its_title_stays_text(bench, upstream):
    upstream.say("Hi")
    bench.ask("Hello")
    rename = f"/conversations/{bench.position['conversation']}/rename/"
    assert "Type a title" in bench.http.post(rename, data={"title": " "}).text
    bench.http.post(rename, data={"title": "<b>Mine</b>"}).raise_for_status()
    assert "&lt;b&gt;Mine" in bench.page("/")
    assert "<b>Mine" not in bench.page()


def test_deleting_stops_the_run_and_removes_its_files_but_not_what_it_cost(bench, upstream):
    file = bench.upload("a.png", image(color="teal"))
    upstream.say("Hi")
    bench.ask("One", attachments=[file])
    upstream.stream(chunk("So far", usageMetadata={"promptTokenCount": 4321}), PAUSE)
    run = bench.start("Two")
    bench.showing(run, "So far")

    bench.http.post(f"/conversations/{bench.position['conversation']}/delete/")
    assert upstream.asked[1].hung_up.wait(10)
    eventually(lambda: bench.server.sql("SELECT 1 FROM runs_run WHERE turn_id = ? AND status = 'stopped'", run))
    bench.http.post(f"/conversations/{bench.position['conversation']}/destroy/")
    assert [bench.http.get(url).status_code for url in (bench.url, f"/files/{file}/")] == [404, 404]
    assert bench.server.sql("SELECT 1 FROM runs_turn WHERE id = ?", run) == []
    eventually(lambda: bench.server.sql("SELECT 1 FROM runs_spending WHERE input_tokens = 4321"))
