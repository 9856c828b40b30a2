import json

import pytest

from playground.conversations.lanes import place_of
from playground.gemini.generate.history import PLACEHOLDER_SIGNATURE
from playground.gemini.prompts import Result
from playground.runs.forks import ThreadCopy
from playground.runs.jobs import Prompt
from playground.runs.models import Run, Spending, Turn
from playground.sharing.links import create_link
from tests.support.workbench import text_of

CALL = {"functionCall": {"name": "f", "args": {}}, "thoughtSignature": "QUJD"}
RESULTS = Prompt(results=[Result(0, "f", "", {"ok": 1})])


def interaction(text, id):
    return {
        "id": id,
        "status": "completed",
        "steps": [{"type": "model_output", "content": [{"type": "text", "text": text}]}],
    }


def test_saving_a_prompt_carries_the_later_turns_and_keeps_the_old_branch(talk):
    first = talk.exchange(Prompt("One", [talk.picture]), "Uno")
    talk.exchange("Two", "Dos", upstream_ids=["stored"])
    old = talk.branch

    talk.save(first.parent_id, "One!\r\n好", files=[talk.picture.pk])

    assert talk.history() == ["inlineData+One!\n好", "Uno", "Two", "Dos"]
    assert not set(old) & set(talk.branch)
    assert place_of(talk.owner, talk.conversation).tip_id == talk.tip
    copies = Run.objects.filter(pk__in=talk.branch).values_list("origin", "upstream_ids", "connection", "output_tokens")
    assert list(copies) == [("carried", [], None, 0)] * 2
    assert not Spending.objects.exists()
    talk.tip = old[-1]
    assert talk.history() == ["inlineData+One", "Uno", "Two", "Dos"]


def test_an_edited_reply_has_no_signature_and_no_thought(talk):
    signed = {"text": "", "thoughtSignature": "QUJD"}
    reply = talk.exchange("Hi", {"text": "Hm", "thought": True}, "a", signed)
    assert signed in talk.next_body()["contents"][1]["parts"]

    talk.save(reply.pk, "b")

    assert talk.next_body()["contents"][1] == {"role": "model", "parts": [{"text": "b"}]}


def test_text_is_edited_around_a_call_whose_result_stays(talk):
    reply = talk.exchange("Hi", "Before", CALL, "After", status="needs-action")
    talk.exchange(RESULTS, "Done")

    talk.save(reply.pk, "", "Later")

    assert talk.history() == ["Hi", "functionCall+Later", "functionResponse", "Done"]
    assert talk.next_body()["contents"][1]["parts"][0]["thoughtSignature"] == PLACEHOLDER_SIGNATURE
    assert "Signature" not in json.dumps(Turn.objects.get(pk=talk.branch[1]).content)


def test_a_carried_call_keeps_its_signature(talk):
    reply = talk.exchange("Hi", CALL, status="needs-action")
    talk.exchange(RESULTS, "Done")
    talk.save(reply.parent_id, "Hello")
    assert talk.next_body()["contents"][1]["parts"] == [CALL]


@pytest.mark.parametrize("edited", range(4))
def test_interactions_replays_a_history_that_differs_from_the_stored_one(talk, edited):
    for id in ("i1", "i2"):
        talk.exchange("Ask", content=interaction("Said", id), upstream_ids=[id], protocol="interactions")
    assert talk.next_body(protocol="interactions")["previous_interaction_id"] == "i2"

    talk.save(talk.branch[edited], "Changed")

    body, expected = talk.next_body(protocol="interactions"), ["Ask", "Said", "Ask", "Said", "Next"]
    expected[edited] = "Changed"
    assert "previous_interaction_id" not in body
    assert [step["content"][0]["text"] for step in body["input"]] == expected


def test_an_edited_reply_is_labelled_wherever_it_is_read(talk):
    talk.save(talk.exchange("Hi", "Original").pk, "Mine")
    link, id = create_link(talk.conversation, talk.tip, is_public=True), talk.conversation.pk

    step = talk.client.get(f"/c/{id}/present/{talk.tip}/steps/{talk.tip}").json()
    assert step["replay"] is None
    pages = [talk.client.get(url).text for url in (f"/c/{id}/", link.get_absolute_url())]
    for page in (*pages, step["html"]):
        reply = text_of(page.split("<article")[1].split("</article>")[0])
        assert "edited by hand" in reply
        assert "gemini" not in reply
        assert "Original" not in page
    for url in (f"/runs/{talk.tip}/details/", f"/c/{id}/present/", "/"):
        assert talk.client.get(url).status_code == 200
    fork = ThreadCopy(talk.conversation.thread_id, talk.people["viewer"]).save()
    assert Run.objects.filter(turn__thread=fork).latest("pk").origin == "edited"


def test_an_edit_is_judged_against_the_schema(talk):
    reply = talk.exchange("Hi", "1", response_type="application/json", schema={"type": "integer"})
    assert "Matches the schema" not in talk.save(reply.pk, '"one"').text
    assert "Matches the schema" in talk.save(talk.tip, "2").text


@pytest.mark.parametrize("status", ["complete", "stopped"])
def test_a_live_link_does_not_follow_an_edit(talk, status):
    reply = talk.exchange("Hi", "Original", status=status)
    link = create_link(talk.conversation, reply.pk, is_public=True, is_live=True)
    talk.save(reply.pk, "Private")
    talk.save(reply.parent_id, "Private")
    link.refresh_from_db()
    assert link.tip_id == reply.pk


def test_a_teammates_copies_hold_nothing_personal_and_the_owner_hears_of_them(talk):
    reply = talk.exchange("Hi", "Said", webhook_uris=["https://example.com/private"])
    talk.sign_in("editor")
    talk.save(reply.parent_id, "Hello")
    assert "private" not in json.dumps(Run.objects.get(pk=talk.tip).settings)

    talk.sign_in("owner")
    news = talk.client.post(f"/c/{talk.conversation.pk}/news/", {"tip": reply.pk, "known": reply.pk}).json()
    assert [text_of(pager) for pager in news["pagers"].values()] == ["1 / 2"]
    assert "editor added" in news["notice"]


@pytest.mark.parametrize(
    ("at", "text", "status", "message"),
    [
        (0, " ", "complete", "Type a prompt"),
        (1, "", "complete", "Type the reply"),
        (0, "Hi", "complete", "Nothing has changed"),
        (1, "Said", "complete", "Nothing has changed"),
        (0, "New", "running", "still running"),
        (1, "New", "running", "still running"),
    ],
)
def test_a_refused_edit_says_why_and_stores_nothing(talk, at, text, status, message):
    talk.exchange("Hi", "Said", status=status)
    response = talk.save(talk.branch[at], text)
    assert (response.status_code, Turn.objects.count()) == (422, 2)
    assert message in response.text


def test_results_come_back_as_they_would_be_typed(talk):
    talk.exchange("Hi", CALL, CALL, CALL, status="needs-action")
    done = talk.exchange(Prompt(results=[*RESULTS.results, Result(2, "f", "", {"error": "No"})]), "Done")
    typed = talk.client.get(f"/turns/{done.parent_id}/edit/").json()["typed"]
    assert [typed[f"call-{at}-kind"] for at in range(3)] == ["result", "drop", "error"]
    assert (json.loads(typed["call-0-text"]), typed["call-2-text"]) == ({"ok": 1}, "No")


def with_a_call(talk):
    talk.exchange("One", "Uno")
    talk.exchange("Two", CALL, status="needs-action")
    talk.exchange(RESULTS, "Dos")
    talk.exchange("Three", "Tres")


@pytest.mark.parametrize(
    ("places", "left"),
    [
        ((0, 1), "Two functionCall functionResponse Dos Three Tres"),
        ((2, 5), "One Uno Three Tres"),
        ((3, 4), "One Uno Two Dos Three Tres"),
        ((6, 7), "One Uno Two functionCall functionResponse Dos"),
    ],
)
def test_removing_a_turn_leaves_a_valid_history_on_a_new_branch(talk, places, left):
    with_a_call(talk)
    old = talk.branch
    for at in places:
        talk.tip = old[-1]
        talk.post(f"/turns/{old[at]}/remove/")
        assert talk.history() == left.split()
        assert talk.tip not in old
    assert Turn.objects.filter(pk__in=old).count() == 8


def test_the_only_exchange_is_not_removed(talk):
    response = talk.post(f"/turns/{talk.exchange('Hi', 'Said').pk}/remove/")
    assert response.status_code == 422
    assert "only exchange" in response.text
