"""What a shared conversation does as its people come and go."""

import json
from contextlib import closing
from uuid import UUID

import pytest

from tests.support.teammates import Teammates
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import eventually

MOCKED = {"functions": json.dumps([{"name": "look_up"}]), "mock_results": json.dumps({"look_up": 1})}


@pytest.fixture
def team(bench, upstream):
    upstream.say("First answer")
    bench.ask("First question")
    with closing(Teammates(bench)) as teammates:
        teammates.share()
        yield teammates


def news(tab):
    return tab.http.post(f"{tab.url}news/", data={"tip": tab.position["tip"], "known": tab.position["tip"]}).json()


def test_a_newcomer_who_catches_up_keeps_those_turns_after_a_reload(bench, team, upstream):
    viewer = team.member("vic", "viewer")
    for answer in ("Second answer", "Third answer"):
        upstream.say(answer)
        bench.ask(f"Give me the {answer.lower()}")

    assert "Third answer" in news(viewer)["turns"]
    assert "Third answer" in viewer.page()


def test_sharing_again_shows_what_was_added_in_private(bench, team, upstream):
    viewer = team.member("vic", "viewer")
    news(viewer)
    path = f"/conversations/{bench.position['conversation']}/team/"
    bench.http.post(path, data={"team": "", "access": "view"}).raise_for_status()
    upstream.say("Private answer")
    bench.ask("Alone")
    bench.http.post(path, data={"team": str(UUID(team.id)), "access": "view"}).raise_for_status()

    assert "Private answer" in viewer.page()


def test_a_page_from_before_a_private_spell_does_not_overwrite_the_owners_edit(bench, team):
    bob, path = team.member("bob"), f"/conversations/{bench.position['conversation']}/team/"
    bob.post("/draft/", changed="seed", seed="1", bases='{"seed": ""}').raise_for_status()
    bench.http.post(path, data={"team": "", "access": "view"}).raise_for_status()
    bench.post("/draft/", changed="seed", seed="2").raise_for_status()
    bench.http.post(path, data={"team": str(UUID(team.id)), "access": "edit"}).raise_for_status()

    assert bob.post("/draft/", changed="seed", seed="3", bases='{"seed": "1"}').status_code == 409


def test_a_fork_does_not_name_a_teammates_personal_connection(bench, team):
    viewer = team.member("vic", "viewer")
    viewer.http.post(f"/conversations/{bench.position['conversation']}/fork/")
    own_runs = "SELECT turn_id FROM runs_run JOIN accounts_user ON user_id = id WHERE username = ?"
    [(copy_id,)] = bench.server.sql(own_runs, viewer.username)

    assert "Fake" not in viewer.page(f"/runs/{copy_id}/details/")


def test_a_teammates_mock_rounds_carry_everyone_along_and_end_when_they_are_removed(bench, team, upstream):
    bob = team.member("bob").connect_to(upstream.url, name="Bobs")
    call = chunk({"functionCall": {"name": "look_up", "args": {}}}, finish="STOP")
    upstream.stream(call)
    upstream.stream(chunk("Round two"), PAUSE, call)
    bob.start("Look", changed=list(MOCKED), bases=json.dumps(dict.fromkeys(MOCKED, "")), **MOCKED)
    eventually(lambda: len(upstream.asked) == 3)
    assert news(bench)["turns"].count("data-run=") >= 2

    team.remove(bob.username)
    upstream.resume()

    halted = "SELECT 1 FROM runs_run JOIN accounts_user ON user_id = id WHERE username = ? AND stop_requested"
    eventually(lambda: bench.server.sql(halted, bob.username))
    assert "Round two" in bench.page()
    assert len(upstream.asked) == 3
