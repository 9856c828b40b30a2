import json
import re
from contextlib import closing

import pytest

from tests.support.teammates import Teammates
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import PATIENCE_SECONDS, feedback, text_of


@pytest.fixture
def team(bench, upstream):
    upstream.say("First answer")
    bench.ask("First question", system_instruction="Be brief")
    with closing(Teammates(bench)) as teammates:
        teammates.share()
        yield teammates


@pytest.fixture
def bob(team, upstream):
    return team.member("bob").connect_to(upstream.url, key="the-key-that-bob-has", name="Bobs")


def edit(**changes):
    """Each change is a pair: what the page had, and what was typed."""
    bases = json.dumps({name: base for name, (base, _) in changes.items()})
    return {"changed": list(changes), "bases": bases, **{name: typed for name, (_, typed) in changes.items()}}


def news(tab, known=0):
    return tab.http.post(f"{tab.url}news/", data={"tip": tab.position["tip"], "known": known}).json()


def test_a_teammate_runs_with_the_shared_settings_and_gets_nothing_personal(bench, bob, upstream):
    server = {"name": "shop", "url": "https://mcp.example/", "secret": "5ec4e700-0000-4000-8000-000000000001"}
    personal = {"prompt": "UNSENT", "webhook_uris": "https://hook.example/PRIVATE", "mcp_servers": json.dumps([server])}
    bench.post("/draft/", changed=list(personal), **personal).raise_for_status()
    upstream.say("Second answer")
    first = bench.ask("Second question", webhook_uris=personal["webhook_uris"])
    bench.post("/draft/", changed=["prompt"], prompt="UNSENT")
    bob.position = dict(bench.position)

    markers = ["UNSENT", "PRIVATE", "5ec4e700", bench.form["connection"]]
    assert all(marker in bench.page() for marker in markers)
    received = bob.page() + json.dumps(news(bob)) + bob.page(f"/runs/{first.id}/details/")
    assert [marker for marker in [*markers, "Fake"] if marker in received] == []
    assert '<p id="own-connection" class="help">' in received
    assert "Shared with Support" in bob.page("/")

    upstream.say("Third answer")
    bob.ask("Third question", system_instruction="What a stale page shows")
    assert upstream.last_body["systemInstruction"]["parts"] == [{"text": "Be brief"}]
    assert "the-key-that-bob-has" in upstream.asked[-1].headers.values()
    assert re.findall(r'class="prompt".*?<strong>(.*?)<', bench.page(), re.S) == ["You", "You", bob.username]
    assert "someone else's" in bob.refusal("Fourth", "mcp_servers", **edit(mcp_server=("", "on")))


def test_a_team_connection_is_everyones_until_they_choose_their_own(bench, team, bob):
    team.take_over_connection(bench)
    bench.post("/draft/", **edit(connection=("", bench.form["connection"])))
    assert news(bob)["settings"]["connection"]["value"] == bench.form["connection"]
    bob.post("/draft/", **edit(connection=(bench.form["connection"], bob.form["connection"])))
    assert [news(tab)["settings"]["connection"]["value"] for tab in (bench, bob)] == [
        tab.form["connection"] for tab in (bench, bob)
    ]


def test_no_command_overwrites_an_edit_that_its_page_has_not_seen(bench, bob, upstream):
    bench.post("/draft/", **edit(system_instruction=("Be brief", "Be kind")))
    clash = edit(system_instruction=("Be brief", "Be rude"), temperature=("", "0.5"))
    assert bob.post("/draft/", **clash).status_code == 409
    for path in ("/run/", f"/runs/{bob.position['tip']}/retry/"):
        assert "changed a setting" in feedback(bob.post(path, prompt="Go", **clash), "prompt")
    settings = news(bob)["settings"]
    assert settings["system_instruction"] == {
        "value": "Be kind",
        "label": "System instruction",
        "editor": bench.username,
    }
    assert (settings["temperature"]["value"], len(upstream.asked)) == ("0.5", 1)
    assert bob.post("/draft/", **edit(system_instruction=("Be kind", "Be rude"))).status_code == 200
    assert news(bench)["settings"]["system_instruction"]["value"] == "Be rude"
    assert bob.post("/draft/", bases="{").status_code == 400


def test_the_same_prompt_from_two_people_makes_two_branches(bench, bob, upstream):
    start = dict(bench.position)
    upstream.say("For the owner")
    upstream.say("For Bob")
    owners, bobs = bench.ask("Same"), bob.ask("Same")
    bob.position = start
    assert bob.start("Same") == bobs.id != owners.id
    assert "For the owner" in bench.page()
    told = news(bench, known=owners.id)
    assert "turns" not in told
    assert [text_of(pager) for pager in told["pagers"].values()] == ["1 / 2"]
    assert bob.username in told["notice"]


def test_a_teammates_running_reply_locks_nobody_out_and_can_be_stopped(bench, bob, upstream):
    upstream.stream(chunk("Slow"), PAUSE, chunk(finish="STOP"))
    running = bench.start("Slow question")
    bob.showing(running, "Slow")
    upstream.say("Quick")
    bob.position = dict(bench.position)
    assert "starts a branch" in bob.post("/run/", prompt="Quick question").text
    bob.ended(int(bob.position["tip"]))
    texts = [content["parts"][0]["text"] for content in upstream.last_body["contents"]]
    assert texts == ["First question", "First answer", "Quick question"]
    bob.post(f"/runs/{running}/stop/")
    assert bench.ended(running).status == "stopped"


@pytest.mark.parametrize(("role", "team_can_edit"), [("viewer", True), ("editor", False)])
def test_a_reader_gets_no_composer_and_no_command(team, role, team_can_edit):
    team.share(team_can_edit)
    reader = team.member("vera", role)
    page, tip = reader.page(), reader.position["tip"]
    assert "Be brief" in page
    assert 'id="composer"' not in page
    assert "Delete conversation" not in page
    commands = ["/draft/", "/run/", *(f"/runs/{tip}/{name}/" for name in ("retry", "stop", "calls/reopen"))]
    assert {reader.post(path, prompt="Hello").status_code for path in commands} == {404}
    assert reader.post(f"/turns/{tip}/switch/").status_code == 200


def test_each_tab_is_present_until_its_socket_closes(bench, bob):
    def next_push(socket, key):
        while key not in (push := json.loads(socket.recv(PATIENCE_SECONDS))):
            pass
        return push

    enter = json.dumps({"enter": bench.position["conversation"]})
    with bench.socket() as owners:
        owners.send(enter)
        own = next_push(owners, "present")
        with bob.socket() as bobs:
            bobs.send(enter)
            assert {own["present"]} < {next_push(bobs, "present")["present"] for _ in range(2)}
            arrived = next_push(owners, "present")
            assert bob.username in arrived["avatar"]
        assert next_push(owners, "absent") == {"absent": arrived["present"]}
