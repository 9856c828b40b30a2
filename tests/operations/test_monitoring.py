import json
import logging
import os
import sys
from contextlib import closing

from django.core.cache import cache
from django.db.migrations.recorder import MigrationRecorder

from playground.core.logs import JsonFormatter
from playground.operations.monitoring import ledger, readiness, sockets
from playground.runs.models import Spending
from tests.support.server import Server
from tests.support.upstream import PAUSE, chunk, error
from tests.support.workbench import Workbench


def samples(text):
    pairs = (line.removeprefix("playground_").split() for line in text.splitlines() if not line.startswith("#"))
    return {name: float(value) for name, value in pairs}


def test_a_server_logs_and_counts_its_runs_without_their_words(tmp_path, upstream):
    with Server(tmp_path / "data", {"PLAYGROUND_LOG_JSON": "1", "PLAYGROUND_METRICS_TOKEN": "scraper"}) as server:
        server.create_user("ada", admin=True)
        bench = Workbench(server, "ada").connect_to(upstream.url, key="private-key")
        usage = {"promptTokenCount": 7, "candidatesTokenCount": 5}
        upstream.stream(chunk("A private reply", finish="STOP", usageMetadata=usage))
        done = bench.ask("A private prompt")
        upstream.answer(error(400, "A private complaint"), 400)
        bench.ask("Again")
        upstream.stream(chunk("Hel"), PAUSE)
        bench.showing(bench.start("Once more"), "Hel")
        with closing(bench.http), bench.socket():
            text = bench.http.get("/metrics", headers={"Authorization": "Bearer scraper"}).text
            assert bench.http.get("/metrics", headers={"Authorization": "Bearer scrape"}).status_code == 401
            assert bench.http.get("/metrics").status_code == 401

    found = samples(text)
    assert found['runs_total{status="complete"}'] == found['runs_total{status="failed"}'] == found["running"] == 1
    assert (found['tokens_total{kind="input"}'], found['tokens_total{kind="output"}']) == (7, 5)
    assert found['run_seconds_bucket{le="+Inf"}'] == found["run_seconds_count"] == 2
    assert found["sockets"] >= found["processes"] == 1
    lines = [json.loads(line) for line in server.output().splitlines() if "run finished" in line]
    assert [line["status"] for line in lines] == ["complete", "failed", "interrupted"]
    assert (lines[0]["run_id"], lines[0]["output_tokens"], lines[0]["failure"]) == (done.id, 5, None)
    assert "private" not in server.output() + text


def test_a_json_line_hides_what_a_plain_one_does():
    try:
        raise ValueError("private".upper())
    except ValueError:
        record = logging.LogRecord("django", logging.ERROR, "", 1, "Failed: %s", ("/s/TOKEN/",), sys.exc_info())

    [line] = JsonFormatter("playground.core.logs.DiscreetFormatter").format(record).splitlines()

    assert "ValueError" in json.loads(line)["message"]
    assert "PRIVATE" not in line
    assert "TOKEN" not in line


def test_there_are_no_metrics_without_a_token(db, client):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_cached_totals_wait_for_a_run_that_is_still_held(db, monkeypatch):
    monkeypatch.setattr(ledger, "UNSETTLED_ROWS", 1)
    statuses = ["complete", "complete", "running", "failed", "complete"]
    rows = [Spending.objects.create(status=status, input_tokens=10) for status in statuses]
    assert ledger.totals()["tokens_input"] == 40

    Spending.objects.filter(pk=rows[2].pk).update(status="complete", input_tokens=3)

    assert [(each["tokens_input"], each["runs_complete"]) for each in (ledger.totals(), ledger.totals())] == [
        (43, 4)
    ] * 2


def test_sockets_are_added_up_over_the_processes_that_live(monkeypatch):
    for process, count in [(1, 3), (2, 4)]:
        monkeypatch.setattr(os, "getpid", lambda process=process: process)
        monkeypatch.setattr(sockets.CountedSockets, "open_now", count)
        sockets.report_sockets()
    assert sorted(sockets.sockets_by_process()) == [3, 4]

    cache.delete(min(cache.get("metrics.processes")))

    assert sockets.sockets_by_process() == [4]


def test_readiness_names_what_fails_and_no_more(db, client, settings, tmp_path, monkeypatch, caplog):
    response = client.get("/readyz")
    assert (response.status_code, response.json()) == (200, {"database": "ok", "migrations": "ok", "storage": "ok"})

    def refuse():
        raise ConnectionError("redis://:password@host")

    settings.REDIS_URL, settings.MEDIA_ROOT = "redis://:password@host", tmp_path / "unmounted"
    monkeypatch.setattr(readiness, "_redis", refuse)
    MigrationRecorder.Migration.objects.filter(app="search").delete()
    response = client.get("/readyz")

    assert response.status_code == 503
    assert response.json() == {"database": "ok", "migrations": "failing", "storage": "failing", "redis": "failing"}
    assert "password" not in caplog.text
