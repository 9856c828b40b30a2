from functools import partial
from typing import Any

from django.db import transaction

from playground.accounts.models import User
from playground.gemini.reply import Status
from playground.runs.models import Run
from playground.runs.service import stop_runs
from playground.teams.models import WORKING_ROLES, Team


def stop_runs_of_leaver(team: Team, user: User, role: str | None, **signal: Any) -> None:
    """One who may no longer use a team's connections stops spending on them at once."""
    if role not in WORKING_ROLES:
        runs = Run.objects.filter(status=Status.RUNNING, user=user, team_id=team.pk)
        # Stored with the change, so that a crash just after it does not let background work go on.
        runs.update(stop_requested=True)
        transaction.on_commit(partial(stop_runs, runs))
