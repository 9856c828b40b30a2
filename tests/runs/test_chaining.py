import pytest

from tests.support.interaction_runs import INTERACTIONS, NOT_FOUND, calls_made, interaction, saying
from tests.support.interactions import completed, created, delta, start
from tests.support.server import Server
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import Workbench, eventually, feedback


@pytest.fixture
def bench(bench):
    bench.form |= INTERACTIONS
    return bench


def sent_texts(body):
    return [content["text"] for step in body["input"] for content in step["content"]]


def test_a_turn_builds_on_the_stored_one_and_repeats_its_settings(bench, upstream):
    upstream.stream(*saying("One"))
    upstream.answer(interaction("completed", "Two", id="int-2"))
    bench.ask("First", system_instruction="Be brief.")
    reply = bench.ask("Second", system_instruction="Be brief.", stream="")
    body = upstream.last_body
    assert (body["previous_interaction_id"], sent_texts(body)) == ("v1_a", ["Second"])
    assert body["system_instruction"] == "Be brief."
    assert (reply.status, bench.raw_text(reply.id)) == ("complete", "Two")


def test_an_expired_chain_is_replayed(bench, upstream):
    upstream.stream(*saying("One"))
    upstream.answer(NOT_FOUND, 404)
    upstream.stream(*saying("Two", id="int-2"))
    bench.ask("First")
    reply = bench.ask("Second")
    assert reply.status == "complete"
    assert "previous" not in bench.server.sql("SELECT request FROM runs_run WHERE turn_id = ?", reply.id)[0][0]
    assert "previous_interaction_id" not in upstream.last_body
    assert sent_texts(upstream.last_body) == ["First", "One", "Second"]


@pytest.mark.parametrize("change", ["store off", "was not stored", "another key"])
def test_the_history_is_replayed_when_it_is_not_stored_there(bench, upstream, change):
    upstream.stream(*saying("One"))
    upstream.stream(*saying("Two", id="int-2"))
    bench.ask("First", store="no" if change == "was not stored" else "")
    if change == "store off":
        bench.form["store"] = "no"
    elif change == "another key":
        bench.connect_to(upstream.url, key="another-key", name="Another")
    bench.ask("Second")
    assert "previous_interaction_id" not in upstream.last_body
    assert sent_texts(upstream.last_body) == ["First", "One", "Second"]


def test_switching_protocols_keeps_the_conversation(bench, upstream):
    upstream.stream(*saying("One"))
    upstream.stream(chunk("Two", finish="STOP"))
    upstream.stream(*saying("Three", id="int-3"))
    bench.ask("First")
    bench.ask("Second", protocol="generate")
    assert [content["parts"][0]["text"] for content in upstream.last_body["contents"]] == ["First", "One", "Second"]
    bench.ask("Third")
    assert sent_texts(upstream.last_body) == ["First", "One", "Second", "Two", "Third"]


def test_the_form_says_what_a_protocol_has_no_place_for(bench):
    response = bench.post("/draft/", top_k="40", candidate_count="2")
    assert "no place for: Top K, Candidates" in feedback(response, "protocol")
    assert feedback(response, "top_k") == "Not sent with this API."
    assert "Agent" in feedback(bench.post("/draft/", protocol="generate", agent="any"), "protocol")


def test_a_long_answer_continues(bench, upstream):
    more = completed(status="requires_continuation", continuation_token="more")
    upstream.stream(created(), start(0), delta(0, "First half"), more)
    upstream.stream(*saying(", second half", id="int-2"))
    reply = bench.ask("Hello")
    assert (reply.status, bench.raw_text(reply.id)) == ("complete", "First half, second half")
    assert (upstream.last_body["continuation_token"], upstream.last_body["previous_interaction_id"]) == (
        "more",
        "v1_a",
    )


@pytest.mark.parametrize(
    ("fetched", "status", "text"),
    [
        (interaction("completed", "So far and on"), "complete", "So far and on"),
        (interaction("in_progress"), "interrupted", "So far"),
    ],
)
def test_after_a_cut_the_stored_turn_is_fetched(bench, upstream, fetched, status, text):
    upstream.stream(created(), start(0), delta(0, "So far"))
    upstream.answer(fetched)
    reply = bench.ask("Hello")
    assert (reply.status, bench.raw_text(reply.id)) == (status, text)
    assert calls_made(upstream) == ["POST interactions", "GET interactions/v1_a"]


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"status": "failed", "errors": [{"code": "api_error", "message": "It broke"}]}, "failed", "It broke"),
        ({"status": "incomplete"}, "truncated", "limit"),
        ({"status": "cancelled"}, "stopped", "cancelled at the service"),
        ({"status": "budget_exceeded"}, "truncated", "budget"),
    ],
)
def test_each_status_is_explained(bench, upstream, fields, status, words):
    upstream.stream(created(), start(0), delta(0, "So far"), completed(**fields))
    reply = bench.ask("Hello")
    assert (reply.status, bench.raw_text(reply.id)) == (status, "So far")
    assert words in reply.text


def test_a_connection_without_the_api_says_so(bench, upstream):
    upstream.answer({"detail": "Not Found"}, 404)
    assert "This connection has no Interactions API" in bench.ask("Hello").text


def test_usage_is_shown_by_modality_with_grounding_counts(bench, upstream):
    usage = {"total_input_tokens": 300, "input_tokens_by_modality": [{"modality": "image", "tokens": 258}]}
    upstream.answer(
        interaction("completed", "Hi", usage=usage | {"grounding_tool_count": [{"type": "google_search", "count": 17}]})
    )
    details = bench.page(f"/runs/{bench.ask('Hello', stream='').id}/details/")
    assert "258" in details
    assert "17" in details.split("258")[1].split("</dl>")[0]


def test_deleting_a_conversation_deletes_its_interactions_running_or_not(bench, upstream):
    upstream.stream(*saying("One", id="a/b"))
    upstream.stream(created("int-2"), start(0), delta(0, "So far"), PAUSE)
    bench.ask("First")
    bench.showing(bench.start("Second"), "So far")
    for _ in range(2):
        upstream.answer({})
    bench.http.post(f"/conversations/{bench.position['conversation']}/delete/")
    bench.http.post("/conversations/trash/empty/")
    eventually(lambda: len(upstream.asked) == 4)
    assert sorted(calls_made(upstream)[2:]) == ["DELETE interactions/a%2Fb", "DELETE interactions/int-2"]


def test_a_shared_key_chains_only_to_ones_own_turns(bench):
    bench.choose("Sandbox")
    for prompt in ("One", "Two"):
        assert bench.ask(f"{prompt} [sandbox: rate=0]").status == "complete"
    assert "others share" in bench.refusal("Three", "prompt", extra='{"previous_interaction_id": "theirs"}')


FLAT_EVENTS = [
    {"event_type": "interaction.created", "id": "flat", "status": "in_progress"},
    *saying("One")[1:-1],
    {"event_type": "interaction.completed", "id": "flat", "status": "completed"},
]


@pytest.mark.parametrize("answer", [FLAT_EVENTS, [interaction("completed", "One", outputs=[{"text": "One"}])]])
def test_a_gateway_that_translates_gets_the_history_since_it_ignores_ids(bench, upstream, answer):
    upstream.stream(*answer)
    upstream.stream(*saying("Two"))
    bench.ask("First")
    bench.ask("Second")
    assert "previous_interaction_id" not in upstream.last_body
    assert sent_texts(upstream.last_body) == ["First", "One", "Second"]


def test_on_a_shared_key_an_agent_keeps_its_own_environment(tmp_path, upstream):
    environment = {"GEMINI_API_KEY": "a-key-that-everyone-shares", "GOOGLE_GEMINI_BASE_URL": upstream.url}
    with Server(tmp_path / "data", environment) as server:
        server.create_user("ada")
        bench = Workbench(server, "ada").choose("")
        bench.form |= INTERACTIONS | {"agent": "antigravity-preview-09-2026", "stream": ""}
        for text in ("One", "Two"):
            upstream.answer(interaction("completed", text, environment_id="mine"))
            bench.ask("Go")
        assert [asked.body["environment"] for asked in upstream.asked] == ["remote", "mine"]
        assert "others share" in bench.refusal("Go", "prompt", extra='{"environment": "theirs"}')
