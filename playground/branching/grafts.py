"""Turns that are added to a tree with no request: written by hand, or carried over from another branch."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from asgiref.sync import async_to_sync
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.accounts.models import User
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.protocols import read_reply
from playground.gemini.reply import Status
from playground.gemini.settings import Settings
from playground.runs.branches import files_of
from playground.runs.copies import copied_reply, copied_settings
from playground.runs.jobs import Prompt
from playground.runs.models import Origin, Run, Turn, TurnFile
from playground.runs.written import ROWS_AT_ONCE, store_parents, store_written, written_run
from playground.schemas.verdict import judge

_CARRIED_TURN_FIELDS = ("author_id", "role", "protocol", "content", "is_mocked", "created_at")
_CARRIED_RUN_FIELDS = ("model", "output", "is_simulated", "drops_signatures", "verdicts")


@dataclass
class Graft:
    """A line of unsaved turns that will grow from `parent_id`."""

    user: User
    parent_id: int | None
    turns: list[Turn] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    _files: list[TurnFile] = field(default_factory=list)

    def add_prompt(self, prompt: Prompt) -> None:
        self.add_user_turn(prompt.content(), prompt.files)

    def add_user_turn(self, content: JsonObject, files: Iterable[Attachment]) -> None:
        self._add(Turn(author=self.user, role="user", content=content), files)

    def add_reply(
        self,
        content: JsonObject,
        origin: Origin,
        settings: Settings,
        status: Status = Status.COMPLETE,
        files: Iterable[Attachment] = (),
    ) -> Run:
        turn = self._add(Turn(author=self.user, role="model", content=content), files)
        run = written_run(turn, self.user, origin, settings, status)
        if run.output == "json" and status == Status.COMPLETE:
            text = read_reply(turn.protocol, content).in_order()[0].text()
            run.verdicts = {"0": async_to_sync(judge)(text, settings.schema, settings.schema_dialect).to_json()}
        return self._add_run(run)

    def carry(self, turn_ids: Sequence[int]) -> None:
        """Copy turns as they are, but for what ties them to an upstream or belongs to whoever ran them."""
        files = files_of(turn_ids)
        for original in Turn.objects.filter(pk__in=turn_ids).select_related("run").order_by("pk"):
            copy = Turn(**{name: getattr(original, name) for name in _CARRIED_TURN_FIELDS})
            self._add(copy, files[original.pk].values())
            if original.role != "user":
                self._carry_run(original.run, copy)

    def save(self, thread_id: int) -> None:
        """Call it in a transaction."""
        for turn in self.turns:
            turn.thread_id = thread_id
        Turn.objects.bulk_create(self.turns, ROWS_AT_ONCE)
        parent_id = self.parent_id
        for turn in self.turns:
            turn.parent_id, parent_id = parent_id, turn.pk
        store_parents(self.turns)
        store_written(self.runs)
        TurnFile.objects.bulk_create(self._files, ROWS_AT_ONCE)

    def _add(self, turn: Turn, files: Iterable[Attachment]) -> Turn:
        self.turns.append(turn)
        self._files += (TurnFile(turn=turn, attachment=file) for file in files)
        return turn

    def _add_run(self, run: Run) -> Run:
        # Mock results answer only a model's calls, so a page must not wait for them.
        run.stop_requested = run.status == Status.NEEDS_ACTION
        self.runs.append(run)
        return run

    def _carry_run(self, original: Run, turn: Turn) -> None:
        refuse_running(original)
        turn.content = copied_reply(turn.protocol, turn.content, original.user_id == self.user.pk)
        origin, status = original.origin or Origin.CARRIED, Status(original.status)
        run = written_run(turn, self.user, origin, settings_of(original), status, original.failure)
        for name in _CARRIED_RUN_FIELDS:
            setattr(run, name, getattr(original, name))
        self._add_run(run)


def settings_of(run: Run) -> Settings:
    """Without what is personal to the run's user."""
    return Settings(**copied_settings(run.settings))


def refuse_running(run: Run) -> None:
    if run.is_running:
        raise ValidationError(_("A reply is still running. Wait for it, or stop it."))
