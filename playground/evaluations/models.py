from decimal import Decimal

from django.conf import settings as project
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.connections.models import Connection
from playground.core import limits
from playground.core.fields import PayloadField
from playground.runs.models import Run, Thread, Turn
from playground.teams.belongings import Belonging


class State(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    PAUSED = "paused", _("Paused")
    DONE = "done", _("Done")


class CellState(models.TextChoices):
    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    PASSED = "passed", _("Passed")
    FAILED = "failed", _("Failed")
    ERROR = "error", _("Error")


ACTIVE = (State.QUEUED, State.RUNNING)
PENDING = (CellState.WAITING, CellState.RUNNING)


class Evaluation(Belonging):
    """Cases times variants times repeats, each of which is a cell."""

    name = models.CharField(max_length=limits.TITLE_CHARACTERS)
    dataset = models.ForeignKey("datasets.Dataset", models.SET_NULL, null=True, related_name="+")
    thread = models.OneToOneField(Thread, models.PROTECT, related_name="+")
    """Has the variants' turns, every cell's reply and the judge's turns, and so holds all of their files."""
    columns = PayloadField(default=list)
    mapping = PayloadField(default=dict)
    """The index of the column that fills each variable."""
    checks = PayloadField(default=list)
    repeats = models.PositiveSmallIntegerField(default=1)
    concurrency = models.PositiveSmallIntegerField(default=8)
    cell_count = models.PositiveIntegerField(default=0)
    cap = models.DecimalField(max_digits=24, decimal_places=9, null=True)
    spent = models.DecimalField(max_digits=24, decimal_places=9, default=Decimal())
    """What the ledger charged for all of its calls that have ended, the judge's and repeated ones included."""

    state = models.CharField(max_length=8, choices=State, default=State.PAUSED, db_index=True)
    reason = models.TextField(blank=True)
    """Why it is paused."""
    changed = models.PositiveBigIntegerField(default=0)
    """The highest `changed` among its cells."""
    started_by = models.ForeignKey(project.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    """Who last started or resumed it. The runs are theirs, and use their connections and budget."""
    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    """When the server last took it up."""
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evaluations:results", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE


class Variant(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="variants")
    position = models.PositiveSmallIntegerField()
    """0 is the baseline."""
    label = models.TextField()
    version = models.ForeignKey("prompts.Version", models.SET_NULL, null=True, related_name="+")
    connection = models.ForeignKey(Connection, models.SET_NULL, null=True, related_name="+")
    settings = PayloadField()
    turns = PayloadField(default=list)
    """Its messages, with variables unfilled. `engine.requests.template_of` reads them."""
    prompt = models.ForeignKey(Turn, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    """The last of those as a stored turn. Cells reply to it, unless their case brings files."""

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.label


class Case(models.Model):
    """A dataset's row as it was, so that later edits change nothing."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="cases", db_index=False)
    position = models.PositiveIntegerField()
    """Counted from 0, without gaps."""
    cells = PayloadField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["evaluation", "position"], name="one_case")]

    def __str__(self) -> str:
        return f"Case {self.position}"


class Cell(models.Model):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="cells", db_index=False)
    case = models.ForeignKey(Case, models.CASCADE, related_name="outcomes")
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="cells")
    repeat = models.PositiveSmallIntegerField(default=0)
    state = models.CharField(max_length=8, choices=CellState, default=CellState.WAITING)
    run = models.ForeignKey(Run, models.SET_NULL, null=True, related_name="+")
    """A waiting cell keeps its run, and is judged by it if that brought an answer."""
    answer = PayloadField(default=str)
    """Its start."""
    note = PayloadField(default=str)
    """The error, or that the reply was blocked or cut short."""
    results = PayloadField(default=list)
    override = models.BooleanField(null=True)
    overridden_by = models.ForeignKey(project.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    cost = models.DecimalField(max_digits=24, decimal_places=9, null=True)
    """Of the answer, without the judge."""
    total_ms = models.PositiveIntegerField(null=True)
    first_token_ms = models.PositiveIntegerField(null=True)
    changed = models.PositiveBigIntegerField(default=0)
    """From `engine.changes.next_change`, so that a page can ask for what it has not seen."""

    worker = models.CharField(max_length=100, blank=True)
    leased_until = models.DateTimeField(null=True)
    needs_room = models.BooleanField(default=False)
    """A call was cut short by its share of the cap, so the next ones go with no such limit."""

    class Meta:
        indexes = [models.Index(fields=["evaluation", "state", "id"]), models.Index(fields=["evaluation", "changed"])]

    def __str__(self) -> str:
        return f"Cell {self.pk}"


class Grading(models.Model):
    """The run in which a judge was asked about a cell's answer."""

    cell = models.ForeignKey(Cell, models.CASCADE, related_name="gradings")
    check_index = models.PositiveSmallIntegerField()
    run = models.ForeignKey(Run, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Grading of cell {self.cell_id}"


class Hold(models.Model):
    """What is set aside for a call in flight. Once the ledger has its cost, that is added to `spent` instead."""

    run_id = models.BigIntegerField(primary_key=True)
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="holds")
    dollars = models.DecimalField(max_digits=24, decimal_places=9)

    def __str__(self) -> str:
        return f"Hold for run {self.pk}"
