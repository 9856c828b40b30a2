"""Turning Try it on and off, and changing its limits."""

from django.db import transaction

from playground.accounts.models import User
from playground.audit.actions import Action
from playground.audit.log import record
from playground.connections.models import Connection
from playground.runs.models import Run
from playground.runs.service import stop_runs
from playground.sharing.live import close_sockets
from playground.sharing.models import Link
from playground.visitors.models import Trial


@transaction.atomic
def turn_on(owner: User, link: Link, run: Run, connection: Connection, limits: dict[str, int]) -> None:
    fixed = {"is_on": True, "connection": connection, "source_settings": run.settings}
    Trial.objects.update_or_create(link=link, defaults=fixed | limits)
    details = {"title": link.title, "runs": limits["total_runs"], "connection": connection.name}
    record(owner, Action.TRY_IT_TURNED_ON, connection.team_id, **details)


@transaction.atomic
def change_limits(owner: User, trial: Trial, limits: dict[str, int]) -> None:
    Trial.objects.filter(pk=trial.pk).update(**limits)
    team_id = trial.connection.team_id if trial.connection else None
    record(owner, Action.TRY_IT_CHANGED, team_id, title=trial.link.title, runs=limits["total_runs"])


def turn_off(owner: User, link: Link) -> None:
    """The threads and the count of runs stay."""
    with transaction.atomic():
        if Trial.objects.filter(link=link, is_on=True).update(is_on=False):
            team_id = Trial.objects.values_list("connection__team", flat=True).get(link=link)
            record(owner, Action.TRY_IT_TURNED_OFF, team_id, title=link.title)
            close_sockets(link.pk)
    stop_runs(Run.objects.filter(turn__thread__visit__trial=link.pk))
