import threading
import time

import pytest

from playground.runs.pace import FEW_REPLIES
from tests.support.server import Server
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import PATIENCE_SECONDS, Workbench, eventually


@pytest.mark.parametrize("end", ["kill", "stop"])
def test_a_restarted_server_shows_the_text_so_far_as_interrupted(own_server, upstream, end):
    own_server.create_user("ada", admin=True)
    bench = Workbench(own_server, "ada").connect_to(upstream.url)
    upstream.stream(chunk("Every "), chunk("word", usageMetadata={"promptTokenCount": 7}), PAUSE)
    run = bench.start("Hello")
    bench.showing(run, "Every word")
    if end == "kill":
        eventually(lambda: own_server.sql("SELECT 1 FROM runs_eventbatch WHERE events LIKE '%word%'"))
    getattr(own_server, end)()
    own_server.start()

    reply = bench.snapshot(run)
    assert (reply.status, bench.raw_text(run)) == ("interrupted", "Every word")
    assert "The server stopped during this reply" in reply.text
    assert own_server.sql("SELECT input_tokens FROM runs_spending") == [(7,)]
    assert own_server.sql("SELECT count(*) FROM runs_eventbatch") == [(0,)]
    assert len(upstream.asked) == 1


def test_a_reply_that_the_database_refuses_is_said_to_be_unsaved_until_it_is_saved(own_server, upstream):
    own_server.create_user("ada", admin=True)
    bench = Workbench(own_server, "ada").connect_to(upstream.url)
    with own_server.refusing_inserts("runs_eventlog"):
        upstream.say("Every word")
        run = bench.start("Hello")
        assert "Every word" in bench.showing(run, "not saved yet").text
    assert (bench.ended(run).status, bench.raw_text(run)) == ("complete", "Every word")


def test_stopping_a_busy_server_keeps_the_words_that_wait_to_be_read(own_server, upstream):
    own_server.create_user("ada", admin=True)
    bench, runs = Workbench(own_server, "ada").connect_to(upstream.url), []
    all_watched, all_written = threading.Barrier(FEW_REPLIES + 2), threading.Barrier(FEW_REPLIES + 2)

    def steps():
        yield chunk("Every ")
        all_watched.wait(PATIENCE_SECONDS)
        yield chunk("last ")
        time.sleep(0.01)
        yield chunk("word")
        all_written.wait(PATIENCE_SECONDS)
        yield PAUSE

    for _ in range(FEW_REPLIES + 1):
        upstream.answers.put((200, "text/event-stream", steps()))
        bench.start_over()
        runs.append(bench.start("Hello"))
        bench.showing(runs[-1], "Every")
    all_watched.wait(PATIENCE_SECONDS)
    all_written.wait(PATIENCE_SECONDS)
    own_server.stop()

    stored = own_server.sql("SELECT content FROM runs_turn WHERE role = 'model'")
    assert ["Every last word" in content for (content,) in stored] == [True] * len(runs)


def test_a_lone_server_ends_a_run_that_was_stored_but_never_begun(tmp_path, upstream):
    with Server(tmp_path / "data", {"PLAYGROUND_LEASE_SECONDS": "0.5"}) as server:
        server.create_user("ada", admin=True)
        bench = Workbench(server, "ada").connect_to(upstream.url)
        upstream.say("Hi")
        run = bench.ask("Hello").id
        for statement in ("DELETE FROM runs_eventlog", "DELETE FROM runs_spending"):
            server.sql(statement)
        server.sql("UPDATE runs_run SET status = 'running'")

        assert bench.ended(run).status == "interrupted"
