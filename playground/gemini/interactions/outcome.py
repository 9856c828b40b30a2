"""What an interaction's status, errors and usage mean."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from playground.gemini.errors import Failure, Kind, read_failure
from playground.gemini.interactions.contents import listed
from playground.gemini.json_types import JsonObject, as_count, as_object, as_text
from playground.gemini.reply import Status
from playground.gemini.usage import Usage

PENDING = ("queued", "in_progress")
FINAL = ("completed", "requires_action", "idle", "incomplete", "failed", "cancelled", "budget_exceeded")
CONTINUES = "requires_continuation"
_ENDINGS = {
    "completed": (Status.COMPLETE, "STOP"),
    "requires_action": (Status.COMPLETE, "STOP"),
    "idle": (Status.COMPLETE, "STOP"),
    CONTINUES: (Status.TRUNCATED, "CONTINUATION"),
    "cancelled": (Status.STOPPED, "CANCELLED"),
    "failed": (Status.FAILED, "FAILED"),
}


@dataclass(frozen=True)
class Outcome:
    status: Status | None = None
    reason: str = ""
    message: str = ""
    failure: Failure | None = None


def status_of(interaction: JsonObject) -> str:
    return as_text(interaction.get("status")).lower()


def outcome_of(interaction: JsonObject, step_errors: Iterable[object]) -> Outcome:
    word = status_of(interaction)
    if word in ("", *PENDING):
        return Outcome()
    stated = next(filter(None, [*listed(interaction.get("errors")), interaction.get("error")]), None)
    in_step = next(filter(None, step_errors), None)
    failure = read_failure({"error": stated or in_step}) if stated or in_step else None
    # A status that we do not know may mean anything but a normal end.
    status, reason = _ENDINGS.get(word, (Status.TRUNCATED, word.upper()))
    if failure and (status == Status.FAILED or failure.kind == Kind.BLOCKED or (in_step and status == Status.COMPLETE)):
        return Outcome(failure=failure)
    message = failure.message if failure else ""
    # A model that stops early and gives no other reason has reached its output limit.
    if word == "incomplete" and ("token" in message.lower() or not (message or interaction.get("agent"))):
        reason = "MAX_TOKENS"
    return Outcome(status, reason, message)


def usage_of(interaction: JsonObject) -> Usage:
    counts = as_object(interaction.get("usage"))
    by_modality: Counter[tuple[str, str]] = Counter()
    for use in ("input", "cached", "output", "tool_use"):
        for entry in listed(counts.get(f"{use}_tokens_by_modality")):
            by_modality[use, as_text(entry.get("modality")).lower()] += as_count(entry.get("tokens"))
    grounding: Counter[str] = Counter()
    for entry in listed(counts.get("grounding_tool_count")):
        grounding[as_text(entry.get("type"))] += as_count(entry.get("count"))
    return Usage(
        input=as_count(counts.get("total_input_tokens")) + as_count(counts.get("total_tool_use_tokens")),
        cached=as_count(counts.get("total_cached_tokens")),
        output=as_count(counts.get("total_output_tokens")),
        thinking=as_count(counts.get("total_thought_tokens")),
        by_modality=+by_modality,
        grounding=+grounding,
    )
