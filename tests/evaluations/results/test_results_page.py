import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from playground.conversations.lanes import place_of
from playground.conversations.models import Conversation
from playground.evaluations.models import Evaluation
from playground.evaluations.results.progress import milliseconds_left
from playground.evaluations.results.summary import summaries
from playground.runs.models import Run, Spending
from playground.teams.models import Team
from tests.support.evaluation_results import ADDRESS, ended_evaluation


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    client.force_login(owner)


def rows_at(client, evaluation, **query):
    return [int(row) for row in re.findall(r'id="row-(\d+)"', client.get(evaluation.get_absolute_url(), query).text)]


def url_of(cell, action=""):
    return f"{cell.evaluation.get_absolute_url()}cells/{cell.pk}/{action}"


def test_rows_are_filtered_and_paged(client, owner):
    evaluation = ended_evaluation(owner, ["P F P", "F P F", "P E P", "P P F", *["P P P"] * 23])
    expected = {"failures": [1, 2, 4], "errors": [3], "fixed": [2], "broken": [1, 4]}
    assert {show: rows_at(client, evaluation, show=show) for show in expected} == expected
    assert rows_at(client, evaluation, show="broken", variant=2) == [4]
    assert rows_at(client, evaluation, show="other", variant="x", page=99) == [26, 27]
    assert "2 comparisons are made" in client.get(evaluation.get_absolute_url()).text


def test_more_rows_take_no_more_queries(client, owner):
    def queries(rows):
        url = ended_evaluation(owner, rows).get_absolute_url()
        with CaptureQueriesContext(connection) as made:
            client.get(url, headers={"HX-Request": "true"})
        return len(made)

    assert queries(["P F"]) >= queries(["P F"] * 60)


def test_an_override_counts_names_its_author_and_can_be_undone(client, owner):
    evaluation = ended_evaluation(owner, ["P F"])
    cell = evaluation.cells.get(state="failed")
    assert client.post(url_of(cell, "override/"), {"verdict": "passed", "run": 0}).status_code == 422
    client.post(url_of(cell, "override/"), {"verdict": "passed", "run": cell.run_id})
    dialog = client.get(url_of(cell)).text
    assert all(words in dialog for words in ("Overridden by owner", "model-graded", "It says please.", "Answer 0"))
    assert (summaries(evaluation)[1].rate, rows_at(client, evaluation, show="broken")) == (1, [])
    client.post(url_of(cell, "override/"), {"verdict": "undo", "run": cell.run_id})
    assert (summaries(evaluation)[1].rate, rows_at(client, evaluation, show="broken")) == (0, [1])


def test_a_viewer_reads_and_opens_a_private_copy_of_one_cell(client, owner, outsider):
    team = Team.objects.create(name="Support")
    team.memberships.create(user=outsider, role="viewer")
    evaluation = ended_evaluation(owner, ["P P", "P F"], team=team)
    cell = evaluation.cells.get(state="failed")
    client.force_login(outsider)
    assert "Retry failed" not in client.get(evaluation.get_absolute_url()).text
    assert "Mark as" not in client.get(url_of(cell)).text

    page = client.post(url_of(cell, "open/"), follow=True).text
    copy = Conversation.objects.get(owner=outsider, team=None)
    draft = place_of(outsider, copy).draft
    assert (copy.thread.turns.count(), draft["temperature"], Spending.objects.count()) == (2, "0.3", 0)
    assert "001" in draft["variables"]
    assert "Answer 1" in page
    assert ADDRESS not in str(Run.objects.get(user=outsider).request)


def test_resuming_needs_a_cap_above_what_is_spent(client, owner):
    evaluation = ended_evaluation(owner, ["P W"], state="paused", cap=Decimal(1), spent=Decimal(1))
    response = client.post(f"{evaluation.get_absolute_url()}resume/", {"cap": "$1"})
    assert (response.status_code, "more than the $1.00" in response.text) == (422, True)


def test_deleting_takes_the_runs_too(client, owner):
    client.post(f"{ended_evaluation(owner, ['P F']).get_absolute_url()}delete/")
    assert (Evaluation.objects.count(), Run.objects.count()) == (0, 0)


def test_time_left_follows_the_pace_since_the_last_start(owner, monkeypatch):
    evaluation = ended_evaluation(owner, ["P P"] * 5 + ["W W"] * 10, state="running", started_at=timezone.now())
    later = evaluation.started_at + timedelta(seconds=30)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert milliseconds_left(evaluation, 20) == 60_000
    evaluation.started_at = later
    assert milliseconds_left(evaluation, 20) is None
