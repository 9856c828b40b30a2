import json
from datetime import timedelta
from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from playground.audit.models import Entry
from playground.connections.models import Connection
from playground.gemini.errors import Failure, Kind
from playground.gemini.extra import field_of
from playground.gemini.facts import built_in_facts
from playground.gemini.output_limits import output_limit_in
from playground.gemini.reply import Candidate, Status
from playground.gemini.settings import Settings
from playground.runs.closing import conclude, save_ending
from playground.runs.endings import candidate_ending
from playground.runs.events import Event, EventKind, Progress
from playground.runs.jobs import Prompt, prepare_job, store_prompt, store_run
from playground.runs.ledger.entries import close_abandoned
from playground.runs.ledger.months import month_start
from playground.runs.models import Budget, Spending, Thread
from playground.runs.recovery import recover_orphans
from playground.teams import members
from tests.support.upstream import chunk

SENT, REFUSED = Event(0, EventKind.SENT), Event(5, EventKind.REFUSED, "{}")
USAGE = {"promptTokenCount": 1000, "candidatesTokenCount": 2000}


def start(user, connection, **settings):
    prompt = Prompt("word" * 1000)
    job = prepare_job(user, connection, Settings(**settings), None, prompt)
    return store_run(job, store_prompt(user, Thread.objects.create().pk, None, prompt), "worker")


def received(response, at_ms=0):
    return Event(at_ms, EventKind.RECEIVED, json.dumps(response))


def end(run, status, *events, failure=None):
    progress, facts = Progress("generate", events), built_in_facts(run.model)
    conclude(run, progress, facts, status, failure and Failure(failure))
    save_ending(run, progress, facts)
    return Spending.objects.get(run_id=run.pk)


def budget(team, **limits):
    Budget.objects.create(team=team, **limits)


def test_a_reservation_is_replaced_by_the_cost_and_outlives_its_run(shared, editor):
    budget(shared.team, member_dollars=100)
    run = start(editor, shared)
    assert "generationConfig" not in run.request["body"]
    assert Spending.objects.get().output_tokens == 65_536
    run.turn.thread.delete()
    row = end(run, Status.COMPLETE, SENT, received(chunk("Hi", finish="STOP", usageMetadata=USAGE)))
    assert (row.cost, row.is_estimated, row.team_id) == (Decimal("0.0195"), False, shared.team_id)


@pytest.mark.parametrize("protocol", ["generate", "interactions"])
def test_a_small_budget_limits_output_instead_of_refusing(shared, editor, protocol):
    budget(shared.team, team_dollars=Decimal("0.25"))
    runs = [start(editor, shared, protocol=protocol) for _ in range(4)]
    limits = [field_of(field_of(run.request["body"], "generationConfig"), "maxOutputTokens") for run in runs]
    cut_short = Candidate(0, status=Status.TRUNCATED, finish_reason="MAX_TOKENS")
    assert "budget" in candidate_ending(runs[0], cut_short).headline
    assert limits == [run.output_allowance for run in runs]
    assert limits[0] == 8192
    assert sum(row.cost for row in Spending.objects.all()) <= Decimal("0.25")
    with pytest.raises(ValidationError, match=r"team's monthly budget has \$0\.00.* left.*renews on \w+\.? 1, "):
        start(editor, shared, protocol=protocol)


@pytest.mark.parametrize(
    "settings",
    [
        {"max_output_tokens": 60_000},
        {"max_output_tokens": 10, "extra": {"generation_config": {"max_output_tokens": "60000"}}},
        {"max_output_tokens": 8000, "candidate_count": 8},
        {"max_output_tokens": 40_000, "extra": {"service_tier": "priority"}},
        {"max_output_tokens": 8000, "model": "gemini-3-pro-image"},
    ],
)
def test_all_that_a_request_may_write_is_reserved(shared, editor, settings):
    budget(shared.team, member_dollars=Decimal("0.5"))
    with pytest.raises(ValidationError, match=r"Your monthly budget in this team has \$0\.500 left.*Lower or clear"):
        start(editor, shared, **settings)


def test_extra_json_cannot_lift_the_limit(shared, editor):
    settings = Settings(extra={"generation_config": {"max_output_tokens": -1}})
    job = prepare_job(editor, shared, settings, None, Prompt("Hi")).within(2000)
    assert output_limit_in(job.request.body) == 2000
    assert "-1" not in json.dumps(job.request.body)


def test_a_members_budget_is_their_own_and_renews(shared, owner, editor):
    budget(shared.team, member_dollars=1)
    Spending.objects.create(user=editor, team_id=shared.team_id, cost=1, spent_at=month_start())
    start(owner, shared)
    for model in ("gemini-3.5-flash", "unpriced"):
        with pytest.raises(ValidationError, match="Your monthly budget"):
            start(editor, shared, model=model)
    Spending.objects.update(spent_at=month_start() - timedelta(seconds=1))
    assert start(editor, shared).is_running


def test_an_unpriced_model_or_agent_is_capped_in_tokens(shared, editor):
    budget(shared.team, member_dollars=1, unpriced_tokens=4000)
    run = start(editor, shared, model="unpriced")
    assert end(run, Status.COMPLETE, SENT, received(chunk("Hi", finish="STOP", usageMetadata=USAGE))).cost is None
    for settings in ({"model": "unpriced"}, {"protocol": "interactions", "agent": "deep-research-x"}):
        with pytest.raises(ValidationError, match="1,000 tokens left"):
            start(editor, shared, **settings)


@pytest.mark.parametrize("has_budget", [True, False])
@pytest.mark.parametrize(
    ("status", "failure", "events", "output"),
    [
        (Status.STOPPED, None, [SENT, received(chunk("word" * 50), at_ms=2000)], 450),
        (Status.INTERRUPTED, Kind.CUT, [SENT, REFUSED], 0),
        (Status.COMPLETE, None, [SENT, received(chunk("word" * 50, finish="STOP"))], 50),
        (Status.STOPPED, None, [SENT, REFUSED], None),
        (Status.FAILED, Kind.KEY, [SENT, REFUSED], None),
    ],
)
def test_every_run_has_a_row_and_unreported_work_is_estimated(
    shared, editor, has_budget, status, failure, events, output
):
    if has_budget:
        budget(shared.team, team_dollars=10)
    row = end(start(editor, shared), status, *events, failure=failure)
    assert (row.status, row.is_estimated) == (status, output is not None)
    assert (row.input_tokens // 100, row.output_tokens) == ((0, 0) if output is None else (10, output))
    assert bool(row.cost) == row.is_estimated


def test_a_crash_leaves_no_reservation_open(shared, editor):
    budget(shared.team, team_dollars=100)
    start(editor, shared)
    start(editor, shared).turn.thread.delete()
    close_abandoned()
    recover_orphans("successor", None)
    rows = Spending.objects.order_by("pk").values_list("status", "output_tokens", "is_estimated")
    assert list(rows) == [("interrupted", 0, True), ("interrupted", 65_536, True)]


def test_a_job_prepared_before_a_removal_does_not_start(shared, owner, editor):
    members.remove(owner, shared.team_id, editor.pk)
    with pytest.raises(ValidationError, match="no longer use"):
        start(editor, shared)


def test_a_personal_run_starts_without_touching_the_ledger(owner, django_assert_num_queries):
    job = prepare_job(owner, Connection.objects.create(owner=owner), Settings(), None, Prompt("Hi"))
    parent = store_prompt(owner, Thread.objects.create().pk, None, Prompt("Hi"))
    with django_assert_num_queries(3):
        store_run(job, parent, "worker")


def test_the_owner_sets_the_budget_and_sees_everyones_spending(client, team, owner, editor):
    for user, cost in ((owner, "1.11"), (editor, "2.22")):
        Spending.objects.create(user=user, team_id=team.pk, cost=cost)
    path, values = f"/budgets/{team.pk}/", {"team_dollars": " $50 ", "member_dollars": "0", "unpriced_tokens": 9}
    client.force_login(editor)
    assert client.post(path, values).status_code == 404
    page = client.get(team.get_absolute_url()).text
    assert "$2.22" in page
    assert "$1.11" not in page
    client.force_login(owner)
    assert "with no commas" in client.post(path, values | {"team_dollars": "1,50"}).text
    page = client.post(path, values, follow=True).text
    assert all(words in page for words in ("$3.33 of $50.00", "$1.11", "$2.22", "/ $0.00"))
    client.post(path, {"unpriced_tokens": 9})
    assert not Budget.objects.exists()
    assert [entry.action for entry in Entry.objects.order_by("pk")] == ["budget.changed", "budget.removed"]
