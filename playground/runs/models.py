from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from playground.connections.models import Connection
from playground.core import limits
from playground.core.fields import PayloadField
from playground.files.models import Attachment
from playground.gemini.output_limits import output_limit_in
from playground.gemini.reply import Status
from playground.teams.models import Team


class Thread(models.Model):
    """A tree of turns. Whatever owns the thread decides who may read it."""

    def __str__(self) -> str:
        return f"Thread {self.pk}"


class Turn(models.Model):
    """A prompt or a reply. A reply's content is written once, when its run ends; nothing changes afterwards."""

    thread = models.ForeignKey(Thread, on_delete=models.CASCADE, related_name="turns")
    # Turns only go when their thread does, and following this link would take a query for each.
    parent = models.ForeignKey("self", null=True, on_delete=models.DO_NOTHING, related_name="children")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    byline = models.CharField(max_length=limits.BYLINE_CHARACTERS, blank=True, default="")
    """The author's name as an imported archive gave it. It is only text, and names no account here."""
    role = models.CharField(max_length=8)
    protocol = models.CharField(max_length=16, default="generate")
    content = PayloadField(default=dict)
    is_mocked = models.BooleanField(default=False)
    """Function results that the playground gave by itself."""
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Turn {self.pk}"

    @property
    def imported_name(self) -> str:
        """Marked, so that an archive cannot pass its words off as those of someone here."""
        return _("%(name)s (imported)") % {"name": self.byline} if self.byline else ""


class TurnFile(models.Model):
    """A file that a turn holds. A reference in a turn's content opens nothing without one of these."""

    turn = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="files")
    attachment = models.ForeignKey(Attachment, on_delete=models.CASCADE, related_name="uses")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"File of turn {self.turn_id}"


class Bill(models.Model):
    """Tokens, and their estimated cost in US dollars where the model's price is known."""

    input_tokens = models.PositiveBigIntegerField(default=0)
    cached_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    thinking_tokens = models.PositiveBigIntegerField(default=0)
    cost = models.DecimalField(max_digits=24, decimal_places=9, null=True)

    class Meta:
        abstract = True


class Origin(models.TextChoices):
    """Where a reply came from, if no request made it."""

    WRITTEN = "written", _("written by hand")
    EDITED = "edited", _("edited by hand")
    IMPORTED = "imported", _("imported")
    CARRIED = "carried", _("carried over")
    REFUSED = "refused", _("not sent")


BY_HAND = (Origin.WRITTEN, Origin.EDITED)


class Purpose(models.TextChoices):
    GUEST = "guest"
    EVALUATION = "evaluation"
    API = "api"


class Run(Bill):
    """What was sent to get one reply, and how it went."""

    turn = models.OneToOneField(Turn, primary_key=True, on_delete=models.CASCADE, related_name="run")
    origin = models.CharField(max_length=16, choices=Origin, blank=True, default="")
    """Blank for a model's answer to a request. Any other reply has no connection, request, events or ledger row."""
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="runs")
    connection = models.ForeignKey(Connection, null=True, on_delete=models.SET_NULL, related_name="+")
    connection_name = models.TextField()
    team_id = models.UUIDField(null=True)
    """The team whose connection it used, and which pays for it."""
    output_allowance = models.PositiveBigIntegerField(null=True)
    """Under a budget, the output tokens that were reserved for each candidate."""
    is_simulated = models.BooleanField(default=False)
    purpose = models.CharField(max_length=16, choices=Purpose, blank=True, default="")
    """Blank for the user's own work. They pay for any other run, but it is not shown or counted as theirs."""
    model = models.CharField(max_length=limits.MODEL_ID_CHARACTERS)
    settings = PayloadField()
    request = PayloadField()
    """The URL, and the body without its history, which is the turn's ancestors."""
    output = models.CharField(max_length=8, default="text")
    drops_signatures = models.BooleanField(default=False)
    is_background = models.BooleanField(default=False)
    asks_for_plan = models.BooleanField(default=False)
    upstream_ids = PayloadField(default=list)
    """What the upstream stores of this run, one id for each exchange. Only this run may delete them."""
    upstream_id = models.CharField(max_length=limits.UPSTREAM_ID_CHARACTERS, blank=True, db_index=True)
    """The last of them, by which a webhook names the run. Background work has it from the start."""
    stored_under = models.CharField(max_length=64, blank=True)
    """The fingerprint of the address and key that may build on it. Blank if storing was off."""

    status = models.CharField(max_length=16, default=Status.RUNNING.value)
    worker = models.CharField(max_length=100)
    """The channel on which the process that has this run listens."""
    stop_requested = models.BooleanField(default=False)
    failure = PayloadField(null=True)
    is_unseen = models.BooleanField(default=False)
    """A background run has ended, and its user has not looked at it since."""
    verdicts = PayloadField(null=True)
    """How each candidate, by its index, stands against the schema, and each call against its declaration."""

    started_at = models.DateTimeField(default=timezone.now)
    first_token_ms = models.PositiveIntegerField(null=True)
    first_answer_ms = models.PositiveIntegerField(null=True)
    total_ms = models.PositiveIntegerField(null=True)

    was_taken_over = False
    """Not stored. This process was silent for too long, and has found that another now has the run."""

    class Meta:
        indexes = [
            models.Index(fields=["status", "user"]),
            models.Index(fields=["user"], condition=models.Q(is_unseen=True), name="unseen_runs"),
            models.Index(fields=["user", "turn"], condition=models.Q(purpose="", origin=""), name="own_runs"),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk}"

    @property
    def is_running(self) -> bool:
        return self.status == Status.RUNNING

    @property
    def is_by_hand(self) -> bool:
        return self.origin in BY_HAND

    @property
    def was_limited_by_budget(self) -> bool:
        """Whether the request has a limit on its output that its user did not state."""
        stated = self.settings.get("max_output_tokens") or output_limit_in(self.settings.get("extra", {}))
        return self.output_allowance is not None and not stated and bool(output_limit_in(self.request["body"]))


class Lease(models.Model):
    """A process's sign of life. Work that names a worker without a current lease is for any other to take."""

    worker = models.CharField(primary_key=True, max_length=100)
    expires_at = models.DateTimeField()
    """By the database's clock, so that the machines' own need not agree."""
    setup = PayloadField(default=dict)
    """Fingerprints of its keys and its storage, for a process that is starting to compare with its own."""

    def __str__(self) -> str:
        return f"Lease of {self.worker}"


class EventBatch(models.Model):
    """Events of a run that has not ended, saved twice a second so that a crash loses almost nothing."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="batches")
    start = models.PositiveIntegerField(null=True)
    """How many events came before. A batch is sent again if the database never said that it had taken it."""
    events = PayloadField()

    def __str__(self) -> str:
        return f"Events of run {self.run_id}"


class EventLog(models.Model):
    """Every event of a run that has ended, packed by `events.pack`."""

    run = models.OneToOneField(Run, primary_key=True, on_delete=models.CASCADE, related_name="log")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Log of run {self.pk}"


class Spending(Bill):
    """The ledger, with one row for each run. It outlives runs, so deleting a conversation refunds nothing.

    A row is written when its run ends. Under a budget it is there from the start, holding what is reserved.
    """

    run_id = models.BigIntegerField(null=True, unique=True)
    worker = models.CharField(max_length=100, blank=True, default="", db_default="")
    """The process that is to settle what is reserved."""
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+", db_index=False
    )
    team_id = models.UUIDField(null=True)
    connection_id = models.UUIDField(null=True)
    model = models.CharField(max_length=limits.MODEL_ID_CHARACTERS)
    status = models.CharField(max_length=16, default=Status.COMPLETE.value)
    is_simulated = models.BooleanField(default=False)
    is_estimated = models.BooleanField(default=False)
    """The upstream did not report all that it bills, or a price was missing."""
    first_token_ms = models.PositiveIntegerField(null=True)
    total_ms = models.PositiveIntegerField(null=True)
    spent_at = models.DateTimeField(default=timezone.now)
    """When the run started, so that it is settled in the month in which it was reserved."""

    class Meta:
        indexes = [
            models.Index(fields=["user", "spent_at"]),
            models.Index(fields=["team_id", "spent_at"]),
            models.Index(fields=["worker"], condition=models.Q(status="running"), name="held_spending"),
        ]

    def __str__(self) -> str:
        return f"Spending on {self.model}"


class Budget(models.Model):
    """What may be spent on all of a team's connections in a calendar month. At least one of the sums is set."""

    team = models.OneToOneField(Team, primary_key=True, on_delete=models.CASCADE, related_name="+")
    team_dollars = models.DecimalField(max_digits=9, decimal_places=2, null=True, blank=True)
    member_dollars = models.DecimalField(max_digits=9, decimal_places=2, null=True, blank=True)
    unpriced_tokens = models.PositiveIntegerField(default=1_000_000)
    """For each member, on models whose price is unknown."""

    def __str__(self) -> str:
        return f"Budget of team {self.pk}"
