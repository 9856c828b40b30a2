"""Whatever either protocol can send is shown, live and stored."""

import html
import json

import pytest

from playground.gemini.reply import Call, Code, CodeOutput, Media, Text, Unknown
from tests.support.interaction_rows import ROWS
from tests.support.interaction_runs import INTERACTIONS, NOT_FOUND


def words_of(block):
    match block:
        case Text():
            return block.text[:2]
        case Call() | Unknown():
            return block.name
        case Code():
            return block.code
        case CodeOutput():
            return block.output
        case Media():
            return block.uri
    return ""


@pytest.mark.parametrize("name", ROWS)
def test_each_step_delta_and_annotation_is_displayed(bench, upstream, name):
    row = ROWS[name]
    upstream.stream(*row.events)
    reply = bench.ask("Hello", **INTERACTIONS)
    assert reply.status in ("complete", "needs-action")
    shown = reply.text + html.unescape(reply.html)
    for position, block in enumerate(row.blocks):
        assert f'id="r{reply.id}-0-{position}' in reply.html
        assert words_of(block).strip() in shown
    for source in row.grounding.sources:
        assert source.title in shown
    for fetched in row.grounding.fetched:
        assert fetched.url in shown


def test_every_recording_renders(bench, upstream, recordings):
    entries = [entry for entry in json.loads((recordings / "index.json").read_text()) if entry["protocol"] != "models"]
    for entry in entries:
        expected = entry["expected"]
        is_pending = expected["finish"] == "in_progress"
        upstream.answer((recordings / entry["file"]).read_bytes(), entry["http_status"])
        bench.start_over()
        run = bench.start("Hello", protocol=entry["protocol"], stream="on" if entry["stream"] else "")
        if entry["http_status"] == 429 or (expected["error"] and entry["http_status"] == 200 and not expected["text"]):
            bench.showing(run, "Retrying in")
            bench.http.post(f"/runs/{run}/stop/")
        elif is_pending:
            upstream.answer(NOT_FOUND | {"id": "x", "status": "failed"})
        reply = bench.ended(run)
        assert "Something went wrong" not in reply.text, entry["file"]
        if expected["text"]:
            assert bench.raw_text(run) == expected["text"], entry["file"]
            assert "data-answer" in reply.html, entry["file"]
        assert ("data-thought" in reply.html) == bool(expected["thought"]), entry["file"]
        assert reply.html.count("call-card") == len(expected["function_calls"]), entry["file"]
        bench.page(), bench.page(f"/runs/{run}/details/")
    assert "Traceback" not in bench.server.output()
