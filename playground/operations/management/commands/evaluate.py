import time
from argparse import ArgumentTypeError
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, CommandParser

from playground.accounts.models import User
from playground.evaluations.engine.commands import cancel, run_again
from playground.evaluations.models import PENDING, Evaluation, State
from playground.evaluations.results.summary import Summary, summaries
from playground.operations.standing_in import standing_in

UNDER_THRESHOLD, NO_VERDICT = 1, 2
LOOK_EVERY_SECONDS = 0.25
BAR_WIDTH = 30
PLAIN_LINES = 10


def pass_rate(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (rate := float(text[:-1]) / 100 if text.endswith("%") else float(text)) <= 1:
            return rate
    raise ArgumentTypeError("give a pass rate such as 0.9 or 90%")


class Command(BaseCommand):
    help = "Run a saved evaluation afresh. Exits with 1 under the threshold, and with 2 on errors or without a result."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("evaluation", help="its id or name")
        parser.add_argument("--threshold", type=pass_rate, default=0, help="what each variant must pass, such as 0.9")
        parser.add_argument("--user", help="whose connections and budget to use (default: who last started it)")
        parser.add_argument("--wait", type=float, default=30, help="seconds for a server to take it up (default: 30)")

    def handle(self, *args: Any, evaluation: str, threshold: float, user: str | None, wait: float, **_: Any) -> None:
        saved = _find(evaluation)
        payer = _payer(saved, user)
        with standing_in() as is_standing_in:
            if is_standing_in:
                self.stdout.write("No server is running, so this command makes the calls itself.")
            try:
                fresh = run_again(saved, payer)
            except ValidationError as refusal:
                raise CommandError(" ".join(refusal.messages), returncode=NO_VERDICT) from None
            self.stdout.write(f"{fresh.name}: {fresh.cell_count:,} cells, at {fresh.get_absolute_url()}")
            try:
                self._follow(fresh, time.monotonic() + wait)
            except KeyboardInterrupt:
                cancel(fresh)
            except Evaluation.DoesNotExist:
                raise CommandError("The evaluation was deleted.", returncode=NO_VERDICT) from None
        results = summaries(fresh)
        for summary in results:
            self.stdout.write(_line(summary))
        self.stdout.write(f"Spent: ${fresh.spent:.4f}")
        _insist(fresh, results, threshold)

    def _follow(self, evaluation: Evaluation, taken_up_by: float) -> None:
        total, shown = evaluation.cell_count, 0
        while evaluation.is_active:
            time.sleep(LOOK_EVERY_SECONDS)
            evaluation.refresh_from_db(fields=["state", "reason", "spent", "started_at"])
            if evaluation.started_at is None and time.monotonic() > taken_up_by:
                cancel(evaluation)
                message = "No server took the evaluation up, though one has the data folder. Look at its log."
                raise CommandError(message, returncode=NO_VERDICT)
            done = total - evaluation.cells.filter(state__in=PENDING).count()
            words = f"{done:,} of {total:,} cells"
            if self.stdout.isatty():
                bar = ("#" * (BAR_WIDTH * done // total)).ljust(BAR_WIDTH, ".")
                self.stdout.write(f"\r[{bar}] {words}", ending="" if evaluation.is_active else "\n")
            elif PLAIN_LINES * done // total > shown:
                shown = PLAIN_LINES * done // total
                self.stdout.write(words)
            self.stdout.flush()


def _find(key: str) -> Evaluation:
    """Each run of an evaluation has the same name, and the newest stands for them."""
    saved = Evaluation.objects.exclude(owner=None, team=None).order_by("-created_at")
    try:
        found = list(saved.filter(pk=UUID(key)))
    except ValueError:
        found = list(saved.filter(name=key))
    if not found:
        raise CommandError(f"No evaluation has the id or name {key!r}.", returncode=NO_VERDICT)
    if len({each.team_id or each.owner_id for each in found}) > 1:
        message = f"Several people or teams have an evaluation called {key!r}. Give the id from its address."
        raise CommandError(message, returncode=NO_VERDICT)
    return found[0]


def _payer(evaluation: Evaluation, username: str | None) -> User:
    user = User.objects.filter(username=username).first() if username else evaluation.started_by
    if user is None or not user.is_active or not evaluation.can_edit(user):
        raise CommandError("Name someone who may run this evaluation with --user.", returncode=NO_VERDICT)
    return user


def _line(summary: Summary) -> str:
    words = [f"{summary.passed:,} passed, {summary.failed:,} failed, {summary.errors:,} errors"]
    if summary.rate is not None and summary.interval:
        words.insert(0, f"{summary.rate:.1%} ({summary.interval[0]:.1%} to {summary.interval[1]:.1%})")
    if compared := summary.comparison:
        chance = "could be chance" if compared.could_be_chance else "unlikely to be chance"
        words.append(f"{len(compared.fixed):,} rows fixed, {len(compared.broken):,} broken ({chance})")
    return f"{summary.label}: {'; '.join(words)}"


def _insist(evaluation: Evaluation, results: list[Summary], threshold: float) -> None:
    if evaluation.state != State.DONE:
        raise CommandError(f"The evaluation is paused. {evaluation.reason}", returncode=NO_VERDICT)
    if errors := sum(summary.errors for summary in results):
        raise CommandError(f"Cells that ended in an error: {errors:,}.", returncode=NO_VERDICT)
    # Rounded, so that 9 of 10 meets 90% whatever floats make of either.
    if under := [summary.label for summary in results if round((summary.rate or 0) - threshold, 9) < 0]:
        message = f"Under the threshold of {threshold:.1%}: {', '.join(under)}."
        raise CommandError(message, returncode=UNDER_THRESHOLD)
