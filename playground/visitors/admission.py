"""The limits on visitors' runs."""

from datetime import timedelta
from math import ceil

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from playground.core import limits
from playground.gemini.reply import Status
from playground.runs.models import Purpose, Run
from playground.visitors.identity import Visitor
from playground.visitors.models import Trial, Use, Visit

WINDOW = timedelta(hours=1)


class RefusedError(Exception):
    """Its words are for the visitor, so they say nothing of the connection or of money."""


def obstacle(trial: Trial, visit: Visit | None, visitor: Visitor) -> str:
    """Why the visitor cannot have another run now, or nothing."""
    if trial.runs_used >= trial.total_runs:
        return _("This link has used all its runs. Ask the person who shared it for more.")
    if minutes := _minutes_to_wait(trial.uses.filter(visitor=visitor.key), trial.visitor_runs_per_hour):
        return _("You have used your runs for this hour.") + " " + _try_again_in(minutes)
    if minutes := _minutes_to_wait(trial.uses.filter(address=visitor.address), trial.address_runs_per_hour):
        return _("People on your network have used their runs for this hour.") + " " + _try_again_in(minutes)
    if visit and visit.runs_used >= trial.thread_runs:
        return _("This thread is as long as it can be. Choose Start over to begin another.")
    return ""


def admit(trial: Trial, visit: Visit, visitor: Visitor, owner_id: int) -> None:
    """Count one run, or raise RefusedError. Call it with the trial locked, in the transaction that stores the run."""
    if words := obstacle(trial, visit, visitor):
        raise RefusedError(words)
    running = Run.objects.filter(status=Status.RUNNING, user=owner_id, purpose=Purpose.GUEST)
    if running.count() >= limits.VISITOR_RUNS_AT_ONCE_PER_OWNER:
        raise RefusedError(_("Many people are asking right now. Send it again in a moment."))
    trial.uses.filter(used_at__lte=timezone.now() - WINDOW).delete()
    trial.uses.create(visitor=visitor.key, address=visitor.address)
    for counted in (trial, visit):
        counted.runs_used += 1
        counted.save(update_fields=["runs_used"])


def _minutes_to_wait(uses: QuerySet[Use], allowed: int) -> int:
    since = timezone.now() - WINDOW
    newest_first = uses.filter(used_at__gt=since).order_by("-used_at").values_list("used_at", flat=True)
    in_the_way = newest_first[allowed - 1 : allowed].first()
    return ceil((in_the_way - since) / timedelta(minutes=1)) if in_the_way else 0


def _try_again_in(minutes: int) -> str:
    return ngettext("Try again in %d minute.", "Try again in %d minutes.", minutes) % minutes
