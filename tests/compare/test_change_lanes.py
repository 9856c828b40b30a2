import json

import pytest

from playground.conversations.forking import fork_conversation
from playground.conversations.lanes import add_lane, choose_lane, place_of, places_of
from playground.teams.models import Membership, Role
from tests.support.shared_conversation import add_prompt, add_reply, shared  # noqa: F401


@pytest.fixture
def compared(shared):  # noqa: F811
    shared.other = add_reply(shared.prompt)
    add_lane(shared.conversation, shared.other, {"model": "other", "temperature": "0.2"})
    position = {"conversation": shared.conversation.pk, "tip": shared.reply.pk, "lane": "A"}
    shared.post = lambda path, client=shared.as_owner, **values: client.post(path, position | values)
    return shared


def letters(compared):
    return sorted(compared.conversation.lanes.values_list("letter", flat=True))


def test_there_are_at_most_four_lanes_and_a_free_letter_is_used_again(compared):
    assert [compared.post("/compare/add/").status_code for _ in range(3)] == [204, 204, 409]
    compared.post("/compare/remove/", letter="B")
    assert letters(compared) == ["A", "C", "D"]
    compared.post("/compare/add/")
    assert letters(compared) == ["A", "B", "C", "D"]


def test_the_winner_keeps_its_branch_and_settings_and_everyones_unsent_prompt(compared, owner):
    compared.post("/draft/", changed="prompt", prompt="Unsent")
    compared.post("/compare/keep/", letter="B")
    place = place_of(owner, compared.conversation)
    assert (place.lane.letter, place.tip_id) == ("", compared.other.pk)
    assert place.draft == {"model": "other", "temperature": "0.2", "prompt": "Unsent"}
    assert compared.thread.turns.count() == 3


def test_an_edit_to_a_lane_that_is_gone_lands_in_no_other(compared, owner):
    compared.post("/compare/remove/", letter="A")
    assert compared.post("/draft/", changed="model", model="stale").status_code == 409
    assert place_of(owner, compared.conversation).draft["model"] == "other"


def test_edits_conflict_only_within_a_lane(compared):
    compared.conversation.team_can_edit = True
    compared.conversation.save()
    Membership.objects.filter(user=compared.viewer).update(role=Role.EDITOR)

    def edit(client, lane, base, model):
        bases = json.dumps({"model": base})
        return compared.post("/draft/", client, lane=lane, changed="model", model=model, bases=bases).status_code

    assert edit(compared.as_owner, "A", "m", "owners") == 200
    assert edit(compared.as_viewer, "B", "other", "theirs") == 200
    assert edit(compared.as_viewer, "A", "m", "theirs") == 409


def test_a_viewer_sees_every_lane_and_no_way_to_change_one(compared):
    page = compared.as_viewer.get(compared.conversation.get_absolute_url()).text
    assert all(words in page for words in ("Settings of lane A", "Settings of lane B", "Temperature 0.2"))
    assert "data-change=" not in page


def test_a_fork_has_all_the_lanes(compared):
    places = places_of(compared.viewer, fork_conversation(compared.viewer, compared.conversation))
    assert [(place.lane.letter, place.draft["model"]) for place in places] == [("A", "m"), ("B", "other")]
    assert len({place.tip_id for place in places} - {compared.reply.pk, compared.other.pk}) == 2


def test_a_fork_opens_at_the_chosen_lane(compared, owner):
    choose_lane(owner.pk, compared.conversation, "B")
    assert place_of(owner, fork_conversation(owner, compared.conversation)).lane.letter == "B"


def test_the_queries_do_not_grow_with_the_rounds(compared, owner, django_assert_max_num_queries):
    with django_assert_max_num_queries(40) as first:
        compared.post("/compare/")
    count = len(first)
    for place in places_of(owner, compared.conversation):
        for _ in range(8):
            place.seat.tip = add_reply(add_prompt(compared.thread, place.seat.tip, owner))
        place.seat.save()
    with django_assert_max_num_queries(count):
        board = compared.post("/compare/").text
    assert (board.count("<article"), "Show earlier turns" in board) == (12, True)


def test_an_ordinary_page_loads_nothing_for_comparing(shared):  # noqa: F811
    page = shared.as_owner.get(shared.conversation.get_absolute_url()).text
    assert "compare-board" not in page
    assert "compare.css" not in page
