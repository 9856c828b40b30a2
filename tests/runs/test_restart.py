import pytest

from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import Workbench, eventually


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
