import pytest

from playground.runs.following import pause_seconds
from tests.support.databases import from_now
from tests.support.interaction_runs import INTERACTIONS, NOT_FOUND, calls_made, interaction
from tests.support.interactions import completed, created, delta, output, start, whole
from tests.support.upstream import PAUSE, RESET, error
from tests.support.workbench import Workbench, eventually

BACKGROUND = INTERACTIONS | {"background": "on"}
REFUSED = {"error": {"code": "failed_precondition", "message": "Precondition check failed."}}


@pytest.fixture
def bench(bench):
    bench.form |= BACKGROUND
    return bench


def creates(upstream):
    return calls_made(upstream).count("POST interactions")


def test_a_cut_stream_resumes_by_its_last_event_and_a_final_fetch_settles_it(bench, upstream):
    upstream.answer(interaction("in_progress"))
    upstream.stream(created(), start(0), delta(0, "One", event_id="e 1"), RESET)
    upstream.answer(interaction("in_progress"))
    upstream.stream(delta(0, " two", event_id="e2"), PAUSE, start(1), delta(1, "One two three"), completed())
    upstream.answer(interaction("completed", "One two three"))
    run = bench.start("Hello")
    assert "You can close this tab" in bench.showing(run, "One two").text
    upstream.resume()
    assert (bench.ended(run).status, bench.raw_text(run)) == ("complete", "One two three")
    assert calls_made(upstream)[3].replace("+", "%20") == "GET interactions/v1_a?stream=true&last_event_id=e%201"
    assert (upstream.asked[0].body["background"], creates(upstream)) == (True, 1)


def test_a_refused_resume_completes_from_a_fetch(bench, upstream):
    upstream.answer(interaction("in_progress"))
    upstream.stream(created(), start(0), delta(0, "One", event_id="e1"), RESET)
    upstream.answer(interaction("in_progress"))
    upstream.answer(REFUSED, 400)
    upstream.answer(interaction("completed", "One two"))
    reply = bench.ask("Hello")
    assert (reply.status, bench.raw_text(reply.id), creates(upstream)) == ("complete", "One two", 1)


def test_polling_outlasts_an_outage_and_says_so(bench, upstream):
    upstream.answer(interaction("in_progress"))
    upstream.answer(error(503, "busy"), 503)
    run = bench.start("Hello", stream="")
    bench.showing(run, "keeps asking")
    upstream.answer(interaction("completed", "Done"))
    assert (bench.ended(run).status, creates(upstream)) == ("complete", 1)


def test_a_run_that_the_service_has_lost_ends(bench, upstream):
    upstream.answer(interaction("in_progress"))
    for _ in range(3):
        upstream.answer(NOT_FOUND, 404)
    assert "no longer has this run" in bench.ask("Hello", stream="").text


def test_a_create_that_may_have_started_work_is_not_sent_again(bench, upstream):
    upstream.answer(error(504, "timed out"), 504)
    reply = bench.ask("Hello")
    assert (reply.status, creates(upstream)) == ("failed", 1)
    assert "may have started the run" in reply.text


def test_a_refused_key_or_a_proxys_404_does_not_abandon_the_run(bench, upstream):
    upstream.answer(interaction("in_progress"))
    for _ in range(2):
        upstream.answer(b"404 page not found", 404)
    upstream.answer(error(401, "no"), 401)
    run = bench.start("Hello", stream="")
    eventually(lambda: len(upstream.asked) == 2)
    edit = {"name": "Fake", "base_url": upstream.url, "key": "a-new-key", "version": "v1beta", "auth": "header"}
    bench.http.post(f"/connections/{bench.form['connection']}/", data=edit).raise_for_status()
    upstream.answer(interaction("completed", "Done"))
    assert (bench.ended(run).status, upstream.asked[-1].headers["x-goog-api-key"]) == ("complete", "a-new-key")


def test_a_status_that_is_not_known_to_be_final_is_polled(bench, upstream):
    for answer in ({"id": "v1_a"}, interaction("requires_continuation", "One"), interaction("completed", "One two")):
        upstream.answer(answer)
    reply = bench.ask("Hello", stream="")
    assert (reply.status, bench.raw_text(reply.id), creates(upstream)) == ("complete", "One two", 1)


def test_stop_keeps_a_report_that_had_just_finished(bench, upstream):
    upstream.answer(interaction("in_progress"))
    upstream.stream(PAUSE)
    upstream.answer(REFUSED, 400)
    upstream.answer(interaction("completed", "The report", usage={"total_output_tokens": 95_000}))
    run = bench.start("Hello", agent="my-agent", background="", stream="")
    eventually(lambda: len(upstream.asked) == 2)
    bench.http.post(f"/runs/{run}/stop/")
    reply = bench.ended(run)
    assert (reply.status, bench.raw_text(run)) == ("complete", "The report")
    assert "95,000 out" in reply.text


@pytest.mark.parametrize(("status", "is_confirmed"), [(200, True), (500, False)])
def test_stop_cancels_at_the_service_even_before_the_id_has_come(bench, upstream, status, is_confirmed):
    upstream.stream(PAUSE, interaction("in_progress"))
    upstream.answer(interaction("cancelled") if is_confirmed else error(500, "no"), status)
    upstream.answer(interaction("in_progress"))
    run = bench.start("Hello")
    eventually(lambda: upstream.asked)
    bench.http.post(f"/runs/{run}/stop/")
    bench.snapshot(run)
    upstream.resume()
    reply = bench.ended(run)
    assert calls_made(upstream) == ["POST interactions", "POST interactions/v1_a/cancel", "GET interactions/v1_a"]
    assert (reply.status, "did not confirm" not in reply.text) == ("stopped", is_confirmed)


def test_the_list_says_done_until_the_reply_has_been_seen(bench, upstream):
    upstream.answer(interaction("in_progress"))
    upstream.answer(interaction("completed", "Done"))
    run = bench.ask("Hello", stream="").id
    assert 'data-badge="unseen"' in bench.page("/")
    bench.http.post(f"/runs/{run}/seen/").raise_for_status()
    assert "data-badge" not in bench.page("/")


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_a_restarted_server_takes_the_run_over(own_server, upstream, end):
    own_server.create_user("ada", admin=True)
    bench = Workbench(own_server, "ada").connect_to(upstream.url)
    upstream.answer(interaction("in_progress"))
    upstream.stream(created(), start(0), delta(0, "One", event_id="e1"), PAUSE)
    run = bench.start("Hello", **BACKGROUND)
    bench.showing(run, "One")
    getattr(own_server, end)()
    upstream.stream(created(), start(0), delta(0, "One"), delta(0, " two"), PAUSE, completed())
    upstream.answer(interaction("completed", "One two"))
    own_server.start()

    assert "One One" not in bench.showing(run, "two").text.replace("OneOne", "One One")
    upstream.resume()
    assert (bench.ended(run).status, bench.raw_text(run), creates(upstream)) == ("complete", "One two", 1)


def test_a_run_that_is_hours_old_is_polled_rarely_and_can_be_given_up(own_server, upstream):
    own_server.create_user("ada", admin=True)
    bench = Workbench(own_server, "ada").connect_to(upstream.url)
    upstream.answer(interaction("in_progress"))
    upstream.stream(created(), PAUSE)
    run = bench.start("Hello", **BACKGROUND)
    eventually(lambda: len(upstream.asked) == 2)
    own_server.kill()
    own_server.sql("UPDATE runs_run SET started_at = ?", from_now(hours=-3))
    upstream.answer(interaction("in_progress"))
    upstream.answer(interaction("cancelled"))
    upstream.answer(interaction("cancelled"))
    own_server.start()

    bench.showing(run, "Give up")
    eventually(lambda: len(upstream.asked) == 3)
    bench.http.post(f"/runs/{run}/stop/")
    assert "Stopped 3 h 0 min" in bench.ended(run).text
    assert calls_made(upstream)[2:4] == ["GET interactions/v1_a", "POST interactions/v1_a/cancel"]


def test_polls_slow_down():
    assert [pause_seconds(elapsed) for elapsed in (0, 30, 600, 3600)] == [1, 3, 10, 300]


def test_a_fetched_reply_does_not_repeat_the_results_that_it_answers(bench, upstream):
    result = {"type": "function_result", "call_id": "c1", "name": "lookup_order", "result": "77"}
    upstream.answer(interaction("in_progress"))
    upstream.answer(whole(result, output("Done")))
    assert "lookup_order" not in bench.ask("Hello", stream="").text
