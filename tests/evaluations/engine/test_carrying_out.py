import io
import json
import time
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command
from django.db.models import Sum
from django.utils import timezone

from playground.connections.server_wide import add_missing_server_connections
from playground.evaluations.engine import commands
from playground.evaluations.models import Evaluation
from playground.files.models import Attachment
from playground.files.store import store_generated
from playground.operations.claims import data_folder_lock
from playground.runs.models import Budget, Run, Spending, Thread, Turn
from playground.teams.models import Membership, Role, Team
from tests.support.evaluation_engine import SAYS_YES, carried_out, connection_to, made, sandbox, settled, states, until
from tests.support.upstream import PAUSE, chunk, error, retry_in

QUICK = "[sandbox: chunks=2 size=400 rate=0 delay=0]"


def test_errors_are_kept_apart_from_failures_and_only_they_are_retried(services, administrator, upstream):
    upstream.say("yes")
    upstream.say("no")
    upstream.answer(error(400, "Odd row"), 400)
    upstream.stream({"promptFeedback": {"blockReason": "SAFETY"}})
    upstream.stream(chunk("yes", finish="MAX_TOKENS"))
    upstream.stream(chunk({"functionCall": {"name": "look", "args": {}}}, finish="STOP"))
    settings = {"mock_results": {"look": 1}, "webhook_inbox": True, "extra": {"background": True}}
    rows = ["{{more}}", *"bcdef"]
    evaluation = made(administrator, connection_to(upstream, administrator), rows, settings, checks=[SAYS_YES])

    cells = carried_out(evaluation)

    assert states(cells) == ["passed", "failed", "error", "failed", "passed", "failed"]
    assert "Odd row" in cells[2].note
    assert "SAFETY" in cells[3].note
    assert "limit" in cells[4].note
    assert cells[5].answer == "look(…)"
    assert upstream.asked[0].body == {"contents": [{"role": "user", "parts": [{"text": "{{more}}"}]}]}
    assert {cell.run.turn.parent_id for cell in cells} == {evaluation.variants.get().prompt_id}
    assert Spending.objects.count() == Run.objects.filter(purpose="evaluation").count() == 6

    upstream.say("yes")
    assert commands.retry_errors(evaluation, administrator) == 1
    assert settled(evaluation)[2].state == "passed"
    for _ in range(3):
        upstream.say("yes")
    assert commands.retry_failed(evaluation, administrator) == 3
    assert set(states(settled(evaluation))) == {"passed"}
    assert (len(upstream.asked), evaluation.state) == (10, "done")


def test_a_429_is_no_verdict_but_a_run_of_bad_keys_pauses(services, administrator, upstream):
    for _ in range(4):
        upstream.answer(error(429, "Slow down", retry_in(0.01)), 429)
    upstream.say("yes")
    for _ in range(5):
        upstream.answer(error(401, "API key not valid"), 401)
    evaluation = made(administrator, connection_to(upstream, administrator), "abcdefgh")

    assert states(carried_out(evaluation)) == ["passed", *["waiting"] * 7]
    assert (evaluation.state, len(upstream.asked)) == ("paused", 10)
    assert "API key was refused" in evaluation.reason


def test_cancel_hangs_up_and_an_ended_run_is_judged_without_being_sent_again(services, administrator, upstream):
    upstream.say("yes")
    upstream.stream(chunk("y"), PAUSE)
    connection = connection_to(upstream, administrator)
    evaluation = made(administrator, connection, "abc", checks=[SAYS_YES])
    commands.start(evaluation)
    until(lambda: len(upstream.asked) == 2)

    commands.cancel(evaluation)

    assert upstream.asked[1].hung_up.wait(10)
    cells = settled(evaluation)
    assert states(cells) == ["passed", "waiting", "waiting"]
    # As a process leaves it that dies between a run's end and its verdict.
    lapsed = {"state": "running", "worker": "gone", "leased_until": timezone.now() - timedelta(seconds=1)}
    time.sleep(0.6)
    evaluation.cells.filter(pk=cells[0].pk).update(**lapsed)
    upstream.say("yes")
    upstream.say("no")
    commands.resume(evaluation, administrator)
    assert states(settled(evaluation)) == ["passed", "passed", "failed"]
    assert len(upstream.asked) == 4

    connection.delete()
    commands.retry_failed(evaluation, administrator)
    assert settled(evaluation)[2].state == "waiting"
    assert "connection for Only has been deleted" in evaluation.reason


def test_a_failed_judge_is_asked_again_about_the_same_answer(services, administrator, upstream):
    connection = connection_to(upstream, administrator)
    upstream.say("A haiku")
    upstream.answer(error(400, "No"), 400)
    rubric = {"kind": "rubric", "rubric": "Is short", "connection": str(connection.pk)}
    evaluation = made(administrator, connection, ["Write"], checks=[rubric])
    [cell] = carried_out(evaluation)
    assert (cell.state, cell.answer) == ("error", "A haiku")
    assert "The judge failed" in cell.note

    upstream.say(json.dumps({"reason": "It is", "passed": True}))
    commands.retry_errors(evaluation, administrator)

    [cell] = settled(evaluation)
    assert (cell.state, cell.results[0]["is_model_graded"], len(upstream.asked)) == ("passed", True, 3)
    assert "A haiku" in json.dumps(upstream.last_body)


def test_the_cap_holds_with_calls_in_flight_and_counts_the_judge(services, owner):
    rubric = {"kind": "rubric", "rubric": "Is kind", "connection": str(sandbox().pk)}
    rows, cap = [f"{row} {QUICK}" for row in range(12)], Decimal("0.02")
    evaluation = made(owner, sandbox(), rows, {"max_output_tokens": 400}, checks=[rubric], concurrency=8, cap=cap)

    assert "waiting" in states(carried_out(evaluation))
    assert "spending cap" in evaluation.reason
    assert 0 < evaluation.spent <= cap

    commands.resume(evaluation, owner, cap=None)
    assert "waiting" not in states(settled(evaluation))
    assert Spending.objects.aggregate(sum=Sum("cost"))["sum"] == evaluation.spent
    assert Run.objects.count() == 24


def test_a_reply_that_the_cap_cut_short_is_not_judged(services, administrator, upstream):
    upstream.stream(chunk("ye", finish="MAX_TOKENS"))
    connection = connection_to(upstream, administrator)
    evaluation = made(administrator, connection, "a", checks=[SAYS_YES], cap=Decimal("0.05"))

    assert states(carried_out(evaluation)) == ["waiting"]
    assert "spending cap" in evaluation.reason
    assert upstream.last_body["generationConfig"]["maxOutputTokens"] < 65_536


def test_a_refused_budget_and_a_lost_membership_pause_it(services, administrator, upstream):
    team = Team.objects.create(name="Team")
    membership = Membership.objects.create(team=team, user=administrator, role=Role.OWNER)
    budget = Budget.objects.create(team=team, team_dollars=0)
    evaluation = made(administrator, connection_to(upstream, administrator, team), "a", team=team)
    assert states(carried_out(evaluation)) == ["waiting"]
    assert "monthly budget" in evaluation.reason

    budget.team_dollars = 10
    budget.save()
    upstream.say("yes")
    assert states(carried_out(evaluation)) == ["passed"]
    assert Spending.objects.get().team_id == team.pk

    membership.delete()
    evaluation.cells.update(state="waiting", run=None)
    assert states(carried_out(evaluation)) == ["waiting"]
    assert "may no longer run it" in evaluation.reason


def test_a_rows_file_outlives_its_dataset_and_goes_with_the_evaluation(services, administrator, upstream):
    original = store_generated(administrator.pk, b"hello", "text/plain")
    rows = [["Read it", {"file": str(original.pk)}]]
    evaluation = made(administrator, connection_to(upstream, administrator), rows)
    evaluation.dataset.delete()
    upstream.say("yes")

    carried_out(evaluation := Evaluation.objects.get())

    parts = [{"inlineData": {"mimeType": "text/plain", "data": "aGVsbG8="}}, {"text": "Read it"}]
    assert upstream.last_body["contents"][0]["parts"] == parts
    commands.delete(evaluation)
    assert [model.objects.count() for model in (Evaluation, Thread, Turn, Run, Spending)] == [0, 0, 0, 0, 1]
    assert list(Attachment.objects.all()) == [original]


def test_evaluate_serves_the_work_itself_and_fails_under_the_threshold(transactional_db, administrator, upstream):
    add_missing_server_connections()
    made(administrator, connection_to(upstream, administrator), "ab", checks=[SAYS_YES])
    for answer in ("yes", "no") * 2:
        upstream.say(answer)
    output = io.StringIO()

    call_command("evaluate", "Trial", "--threshold", "50%", stdout=output)
    with pytest.raises(CommandError, match=r"threshold of 51\.0%: Only") as under:
        call_command("evaluate", "Trial", "--threshold", "0.51", stdout=output)
    with data_folder_lock(), pytest.raises(CommandError, match="No server took") as ignored:
        call_command("evaluate", "Trial", "--wait", "0", stdout=output)

    assert (under.value.returncode, ignored.value.returncode) == (1, 2)
    assert "2 of 2 cells\nOnly: 50.0% (9.5% to 90.5%); 1 passed, 1 failed, 0 errors" in output.getvalue()
