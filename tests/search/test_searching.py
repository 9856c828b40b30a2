import html
import re
from importlib import import_module

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.driver.history import add_history
from playground.conversations.forking import fork_conversation
from playground.conversations.models import Conversation, Seat
from playground.conversations.signals import turns_added
from playground.conversations.team_sharing import share_with_team
from playground.runs.models import Run, Thread, Turn
from playground.runs.signals import run_finished
from playground.runs.written import reply_content
from playground.search.finding import PAGE_SIZE, find
from playground.search.indexing import index_some
from playground.search.models import Change, Passage
from playground.search.passages import PASSAGE_CHARACTERS
from playground.teams.models import Membership
from tests.support.shared_conversation import add_prompt, add_reply, client_of
from tests.support.upstream import chunk

TEXT = (
    "Café ＡＰＩ Straße Łódź max_tokens 今天北京的天气很好。使用Python写代码 "
    "ｶﾞｲﾄﾞを読む 서울에서 हिन्दी nai\u0308ve <b>a\0\ud800</b>"
)
MARKS = {
    "cafe": ["Café"],
    "api STRASSE lodz": ["ＡＰＩ", "Straße", "Łódź"],
    "naïve": ["nai\u0308ve"],
    "caf": ["Caf"],
    "caf ": None,
    "caf api": None,
    "afe": None,
    "max_tok": ["max_tok"],
    '"cafe api"': ["Café ＡＰＩ"],
    '"api cafe"': None,
    '"cafe ap"': None,
    "京": ["京"],
    "好": ["好"],
    "天气": ["天气"],
    "北京的天气": ["北京的天气"],
    "北京 天气": ["北京", "天气"],
    "北京天气": None,
    "气天": None,
    "用python写": ["用Python写"],
    "python": ["Python"],
    "ガイド": ["ｶﾞｲﾄﾞ"],
    "カイト": None,
    "서울": ["서울"],
    "हिन्दी": ["हिन्दी"],
    "cafe OR tea": None,
}


def say(shared, text, parent=None):
    turn = add_prompt(shared.thread, parent, shared.conversation.owner, text)
    turns_added.send(Conversation, thread_id=shared.thread.pk)
    return turn


def titles(user, query):
    return [result.conversation.title for result in find(user, query).results]


def test_text_is_found_however_it_is_written_and_marked_as_it_was_written(shared, owner):
    say(shared, TEXT)

    def marks(query):
        for result in find(owner, query).results:
            return [piece.text for hit in result.hits.values() for piece in hit.snippet if piece.is_match]
        return None

    assert {query: marks(query) for query in MARKS} == MARKS


def test_any_query_is_safe_and_snippets_stay_text(shared):
    say(shared, TEXT)
    for query in ["\0", '"', '""', "*", "a NEAR(b", "a:* & !b", "'; --", "^a", "\\", "%s", "-", "ﷺ" * 200, "a " * 100]:
        assert shared.as_owner.get("/search/", {"q": query, "before": query}).status_code == 200
    assert "at most 200 characters" in shared.as_owner.get("/search/results/", {"q": "a" * 10_000}).text
    page = shared.as_owner.get("/search/results/", {"q": "naive"}).text
    assert "&lt;b&gt;" in page
    assert "<b>" not in page


def test_the_end_of_a_long_text_is_found_and_so_is_a_phrase_across_passages(shared, owner):
    say(shared, "a " * (PASSAGE_CHARACTERS // 2 - 3) + "before after " + "b " * PASSAGE_CHARACTERS + "finally")
    assert titles(owner, '"before after"') == titles(owner, "finally") == ["Plans"]


def test_a_reply_is_found_once_it_ends_but_its_thinking_is_not(shared, owner):
    reply = add_reply(shared.prompt, chunk({"text": "so"}), status="running")
    assert titles(owner, "zebra") == []
    parts = [{"text": "secretly", "thought": True}, {"text": "so zebra"}]
    Turn.objects.filter(pk=reply.pk).update(content=reply_content(parts))
    Run.objects.filter(pk=reply.pk).update(status="complete")
    run_finished.send(Run, run=Run.objects.get(pk=reply.pk), reply=None)
    assert (titles(owner, "zebra"), titles(owner, "secretly")) == (["Plans"], [])


def test_access_is_judged_when_searching(shared, owner, outsider):
    add_prompt(Thread.objects.create(), None, owner, "Hello from a visitor")

    def finders():
        return [bool(titles(user, "hello")) for user in (owner, shared.viewer, outsider)]

    assert finders() == [True, True, False]
    assert titles(owner, "visitor") == []
    share_with_team(shared.conversation, None)
    assert finders() == [True, False, False]
    share_with_team(shared.conversation, shared.team)
    assert finders() == [True, True, False]
    shared.as_owner.post(f"/conversations/{shared.conversation.pk}/delete/")
    assert finders() == [False, False, False]
    shared.as_owner.post(f"/conversations/{shared.conversation.pk}/restore/")
    Membership.objects.filter(user=shared.viewer).delete()
    assert finders() == [True, False, False]
    shared.team.delete()
    assert finders() == [True, False, False]


def test_the_index_follows_renaming_forking_and_deleting(shared, owner):
    assert titles(owner, "plans") == ["Plans"]
    shared.as_owner.post(f"/conversations/{shared.conversation.pk}/rename/", {"title": "Ideas"})
    assert (titles(owner, "plans"), titles(owner, "ideas")) == ([], ["Ideas"])
    fork_conversation(shared.viewer, Conversation.objects.get())
    assert titles(shared.viewer, "there") == ["Fork of Ideas", "Ideas"]
    Thread.objects.all().delete()
    index_some()
    assert not Passage.objects.exists()
    assert not Change.objects.exists()


def test_the_migration_has_what_is_stored_indexed(shared, owner):
    Change.objects.all().delete()
    assert titles(owner, "hello") == []
    migration = import_module("playground.search.migrations.0002_full_text_index").Migration
    connection.cursor().execute(migration.operations[-1].sql)
    assert titles(owner, "hello") == ["Plans"]


def test_results_are_paged_from_the_newest(shared):
    for number in range(PAGE_SIZE + 3):
        say(shared, f"needle n{number}")
    first = shared.as_owner.get("/search/", {"q": "needle"}).text
    rest = shared.as_owner.get(html.unescape(re.search(r'data-more href="([^"]+)', first)[1])).text
    assert re.findall(r"</mark> n(\d+)", first + rest) == [str(n) for n in reversed(range(PAGE_SIZE + 3))]
    assert "data-more" not in rest


def test_a_result_opens_its_branch_and_moves_nobody(shared):
    other = say(shared, "The other road")
    add_reply(other)
    page = shared.as_owner.get("/search/", {"q": "road"}).text
    assert "The other road" in shared.as_owner.get(re.search(r'class="hit" href="([^"]+)', page)[1]).text
    assert list(Seat.objects.values_list("tip", flat=True)) == [shared.reply.pk]
    for turn in ("", "x", "9" * 30, "987654"):
        assert "The other road" not in shared.as_owner.get(f"/c/{shared.conversation.pk}/?turn={turn}").text


@pytest.mark.django_db
def test_the_number_of_queries_does_not_grow(owner):
    client, counts = client_of(owner), []
    pages = ["/search/?q=the", "/search/?q=的", "/", "/usage/", "/conversations/trash/"]
    for turns in (60, 700):
        add_history(owner.username, turns)
        for path in pages:
            client.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            counts.append(len(queries))
    assert counts[: len(pages)] == counts[len(pages) :]
