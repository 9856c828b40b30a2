"""The server's data and pages, held against the drill's own record."""

import json
from collections import Counter
from hashlib import sha256

from tests.support.drill.evaluations import ROWS
from tests.support.drill.upstream import STATUS_OF_MANNER
from tests.support.workbench import text_of


def check_all(load):
    server = load.servers[0]
    _check_evaluations(load)
    load.until(lambda: not server.sql("SELECT 1 FROM runs_run WHERE status = 'running'"), "nothing is running")
    for reply in load.record.accepted:
        _check_reply(load, reply)
    sendings = Counter(load.upstream.prompts)
    assert max(sendings[reply.prompt] for reply in load.record.accepted) == 1, "A prompt was paid for twice."
    _check_inboxes(load)
    _check_deliveries(load)
    for user, id, content in load.record.uploads:
        assert user.bench.http.get(f"/files/{id}/").content == content
    for answer in load.record.refusals:
        assert answer.status_code == 507, (answer.request.url, text_of(answer.text))
        assert "could not be saved" in answer.text or "has no room" in answer.text


def _check_reply(load, reply):
    [(status, prompt, files)] = load.servers[0].sql(
        "SELECT run.status, prompt.content, (SELECT COUNT(*) FROM runs_turnfile WHERE turn_id = turn.id)"
        " FROM runs_run run JOIN runs_turn turn ON turn.id = run.turn_id"
        " JOIN runs_turn prompt ON prompt.id = turn.parent_id WHERE turn.id = ?",
        reply.run,
    )
    assert reply.prompt in prompt
    assert status == reply.status_seen, reply
    user = next(user for user in load.users if user.name == reply.username)
    answer = user.bench.http.get(f"/runs/{reply.run}/text/0/")
    text = "" if answer.status_code == 404 else answer.raise_for_status().text
    if reply.may_be_cut and status in ("interrupted", "stopped"):
        assert reply.whole_text.startswith(text), reply
        assert text.startswith(reply.opening) or not reply.keeps_opening, reply
        return
    assert status == STATUS_OF_MANNER[reply.manner], reply
    if reply.manner == "resets":
        # A reset discards what the system had not yet handed over.
        assert reply.whole_text.startswith(text), reply
    else:
        is_word_for_word = text == reply.whole_text
        assert is_word_for_word, reply
    assert files == (reply.manner == "draws"), reply


def _check_evaluations(load):
    def count(rows):
        return load.servers[0].sql(f"SELECT COUNT(*) FROM {rows}")[0][0]

    started = len(load.record.evaluations)
    load.until(lambda: count("evaluations_evaluation WHERE state = 'done'") == started, "the evaluations finish")
    assert count("evaluations_cell WHERE state = 'passed'") == started * ROWS


def _check_inboxes(load):
    kept = {row[0] for row in load.servers[0].sql("SELECT message_digest FROM webhooks_received WHERE is_verified")}
    assert not [each for each in load.record.acknowledged if sha256(each.encode()).hexdigest() not in kept]


def _check_deliveries(load):
    """Every ending but a stop reaches the user's own webhook, at least once."""
    server = load.servers[0]
    expected = {f"run_{reply.run}" for reply in load.record.accepted if reply.status_seen != "stopped"}

    def missing():
        return expected - {json.loads(asked.body)["data"]["id"] for asked in load.receiver.asked if asked.body}

    load.until(lambda: not missing(), "every ending is delivered")
    [(queued, runs)] = server.sql(
        "SELECT (SELECT COUNT(*) FROM webhooks_delivery), (SELECT COUNT(*) FROM runs_run WHERE status != 'stopped'"
        " AND purpose = '')"
    )
    assert queued <= runs, "An ending was queued twice."
