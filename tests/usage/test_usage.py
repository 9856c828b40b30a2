import csv
import io
import random
from collections import Counter
from datetime import timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from playground.runs.models import Spending
from playground.teams.models import Team
from tests.support.workbench import text_of


def spend(user, **fields):
    return Spending.objects.create(user=user, **{"model": "flash", "cost": Decimal("0.25")} | fields)


def downloaded(client, **query):
    return list(csv.DictReader(io.StringIO(client.get("/usage/download/", query).content.decode("utf-8-sig"))))


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


def test_the_table_adds_up_ended_runs_and_keeps_unknown_and_simulated_costs_apart(client, owner, outsider):
    spend(owner, input_tokens=1000, output_tokens=20, thinking_tokens=30, first_token_ms=200, total_ms=1000)
    spend(owner, input_tokens=500, first_token_ms=400, total_ms=3000)
    spend(owner, status="failed", cost=0, total_ms=60_000)
    spend(owner, status="running", cost=9)
    spend(owner, is_simulated=True)
    spend(owner, model="local", cost=None)
    spend(owner, spent_at=timezone.now() - timedelta(31))
    spend(outsider)
    page = " ".join(text_of(client.get("/usage/").text.replace("<t", " <t")).split())
    assert "flash 3 1 1,500 50 $0.50 0.3 s 2.0 s" in page
    assert "flash (simulated) 1 0 0 0 $0.00" in page
    assert "local 1 0 0 0 unknown" in page
    assert "All 5 1 1,500 50 $0.50+" in page


@pytest.mark.parametrize(
    "zone", ["UTC", "Asia/Kathmandu", "America/New_York", "Australia/Lord_Howe", "America/Santiago"]
)
def test_days_are_the_readers_own_across_changes_of_the_clocks(client, owner, zone):
    chance, today = random.Random(1), timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    moments = [
        today - timedelta(days=chance.randrange(2, 360), minutes=15 * chance.randrange(96), microseconds=tick)
        for tick in (0, 1) * 1500
    ]
    Spending.objects.bulk_create(Spending(user=owner, model="flash", spent_at=moment) for moment in moments)
    client.cookies["zone"] = zone
    expected = Counter(moment.astimezone(ZoneInfo(zone)).date().isoformat() for moment in moments)
    assert {row["day"]: int(row["runs"]) for row in downloaded(client, days=365)} == expected


def test_a_teams_owner_sees_by_member_only_what_ran_on_its_connections(client, owner, outsider):
    team = Team.objects.create(name="Support")
    team.memberships.create(user=owner, role="owner")
    spend(outsider, team_id=team.pk)
    spend(None, team_id=team.pk, cost=2)
    spend(outsider, model="personal")
    page = client.get("/usage/", {"team": team.pk, "by": "member"})
    assert [(name, totals.cost) for name, totals in page.context["rows"]] == [
        ("Deleted accounts", 2),
        ("outsider", 0.25),
    ]
    assert {row["model"] for row in downloaded(client, team=team.pk)} == {"flash"}


@pytest.mark.parametrize("model", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t1", "＝1"])
def test_text_never_becomes_a_formula(client, owner, model):
    spend(owner, model=model)
    [row] = downloaded(client)
    assert (row["model"], row["cost"]) == (f"'{model}", "0.25")


def test_an_empty_period_says_what_to_do(client):
    assert "You have run nothing in this period." in client.get("/usage/", {"by": "day"}).text
