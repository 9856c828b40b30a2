from uuid import uuid4

import pytest

from playground.conversations.lanes import place_of, places_of
from playground.conversations.models import Conversation, FirstDraft
from playground.runs.models import Run, Spending
from playground.sharing.links import create_link

PAIRS = {"asked": ["Cat", "", "Dog"], "answered": ["Chat", " ", "Chien"], "model": "gemini-3.5-flash"}


def test_examples_start_a_conversation_with_no_request_and_keep_the_draft(talk):
    id = uuid4()
    response = talk.post("/examples/add/", **PAIRS, conversation=id, prompt="Bird", temperature="0.5")

    conversation = Conversation.objects.get(pk=id)
    assert (response["HX-Replace-Url"], conversation.title) == (f"/c/{id}/", "Cat")
    assert talk.history() == ["Cat", "Chat", "Dog", "Chien"]
    assert list(Run.objects.values_list("origin", flat=True)) == ["written"] * 2
    assert not Spending.objects.exists()
    draft = place_of(talk.owner, conversation).draft
    assert (draft["prompt"], draft["temperature"]) == ("Bird", "0.5")


def test_examples_go_to_every_lane_that_was_set_up(talk):
    FirstDraft.objects.create(owner=talk.owner, draft={"lane": "B", "other_lanes": {"A": {"model": "other"}}})
    id = uuid4()
    for _ in range(2):
        talk.post("/examples/add/", **PAIRS, conversation=id, prompt="Bird")

    conversation = Conversation.objects.get(pk=id)
    lanes = [(each.lane.letter, each.tip_id, each.draft["model"]) for each in places_of(talk.owner, conversation)]
    assert lanes == [("A", talk.tip, "other"), ("B", talk.tip, PAIRS["model"])]
    assert place_of(talk.owner, conversation).draft["prompt"] == "Bird"


def test_a_live_link_follows_examples_at_the_end_but_not_at_the_start(talk):
    link = create_link(talk.conversation, talk.exchange("Hi", "Said").pk, is_public=True, is_live=True)
    talk.post("/examples/add/", **PAIRS)
    end = talk.tip
    talk.post("/examples/add/", asked="Cow", answered="Vache", at_start="on")

    assert talk.history() == ["Cow", "Vache", "Hi", "Said", "Cat", "Chat", "Dog", "Chien"]
    link.refresh_from_db()
    assert link.tip_id == end


@pytest.mark.parametrize(
    ("asked", "answered", "message"),
    [
        ([""], [""], "Type what"),
        (["a", "b"], ["c", ""], "Example 2 needs both"),
        (["a"] * 51, ["b"] * 51, "at most 50"),
    ],
)
def test_unusable_examples_are_refused(talk, asked, answered, message):
    response = talk.post("/examples/add/", asked=asked, answered=answered, conversation=uuid4())
    assert (response.status_code, Run.objects.count()) == (422, 0)
    assert message in response.text
