"""How a reply ended, in plain words, with what the user can do about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from playground.connections.advice import ADVICE
from playground.gemini.errors import Failure, Kind
from playground.gemini.reply import Candidate, Rating, Reply, Status
from playground.runs.branches import refuses_prompt
from playground.runs.models import Run

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SMALLEST_SUGGESTED_LIMIT = 2048
USUAL_OUTPUT_LIMIT = 2**16
LARGEST_OUTPUT_LIMIT = 2**20


@dataclass(frozen=True)
class Look:
    label: "StrOrPromise"
    tone: str
    icon: str


STATUS_LOOKS: dict[str, Look] = {
    Status.COMPLETE: Look(_("Complete"), "good", "icon-check"),
    Status.NEEDS_ACTION: Look(_("Waiting for a result"), "warn", "icon-wrench"),
    Status.TRUNCATED: Look(_("Cut short"), "warn", "icon-scissors"),
    Status.BLOCKED: Look(_("Blocked"), "bad", "icon-shield-alert"),
    Status.STOPPED: Look(_("Stopped"), "muted", "icon-circle-stop"),
    Status.INTERRUPTED: Look(_("Interrupted"), "warn", "icon-unplug"),
    Status.FAILED: Look(_("Failed"), "bad", "icon-circle-alert"),
}


@dataclass(frozen=True)
class Ending:
    look: Look
    headline: "StrOrPromise"
    remedy: "StrOrPromise"
    message: str = ""
    """The upstream's own words."""
    code: str = ""
    ratings: Sequence[Rating] = ()
    higher_limit: int | None = None
    concerns_connection: bool = False
    concerns_signatures: bool = False
    leaves_history: bool = False
    refuses_prompt: bool = False
    retry_after_ms: int = 0
    may_have_started: bool = False


_REWORD = _("Reword the prompt and run it again.")
_RETRY = _("Retry, or reword the prompt.")
_SIMPLIFY_TOOLS = _("Retry, or simplify the function declarations.")
_REASONS = {
    "SAFETY": (_("A safety filter blocked it"), _("Reword the prompt, or review the thresholds under Safety.")),
    "RECITATION": (_("It was too close to existing material"), _("Ask for a summary or the model's own words.")),
    "LANGUAGE": (_("It is in a language that the model does not support"), _("Try another language.")),
    "BLOCKLIST": (_("It contains a forbidden term"), _REWORD),
    "PROHIBITED_CONTENT": (_("It contains prohibited content"), _REWORD),
    "SPII": (_("It may contain sensitive personal information"), _("Remove personal details and run it again.")),
    "ESCALATION": (_("It was held for review"), _REWORD),
    "PUP_LIMITED_DISABLED": (_("The account is restricted under the use policy"), _("Contact the key's provider.")),
    "MODEL_ARMOR": (_("The project's Model Armor policy blocked it"), _REWORD),
    "JAILBREAK": (_("It looked like an attempt to get around the model's rules"), _REWORD),
    "IMAGE_SAFETY": (_("A safety filter blocked an image"), _REWORD),
    "IMAGE_PROHIBITED_CONTENT": (_("An image contains prohibited content"), _REWORD),
    "IMAGE_RECITATION": (_("An image was too close to existing material"), _REWORD),
    "IMAGE_OTHER": (_("The image could not be made"), _RETRY),
    "NO_IMAGE": (_("The model made no image"), _("Ask for an image in so many words.")),
    "MALFORMED_FUNCTION_CALL": (_("The model wrote an invalid function call"), _SIMPLIFY_TOOLS),
    "UNEXPECTED_TOOL_CALL": (_("The model called a tool that is not enabled"), _("Enable the tool, or retry.")),
    "TOO_MANY_TOOL_CALLS": (_("The model called tools too many times in a row"), _SIMPLIFY_TOOLS),
    "MISSING_THOUGHT_SIGNATURE": (ADVICE[Kind.SIGNATURE].headline, ADVICE[Kind.SIGNATURE].remedy),
    "MALFORMED_RESPONSE": (_("The model's output was malformed"), _RETRY),
    "CANCELLED": (_("It was cancelled at the service"), _("Retry to start it again.")),
    "BUDGET_EXCEEDED": (_("It used up its budget"), _("Narrow the task, or raise the budget.")),
    "INCOMPLETE": (_("It ended before it was finished"), _("Raise the output limit, or ask the model to continue.")),
    "CONTINUATION": (_("The rest of the answer could not be fetched"), _("Ask the model to continue.")),
}
_UNCONFIRMED = (Kind.BUSY, Kind.TIMEOUT, Kind.CUT, Kind.SHUTDOWN, Kind.UNREADABLE)
_UNEXPLAINED = (_("The service ended it without saying why"), _RETRY)


def reply_ending(run: Run, reply: Reply) -> Ending | None:
    """What happened to the run as a whole, if that needs saying."""
    look = STATUS_LOOKS[run.status]
    if run.failure:
        failure = Failure(**run.failure)
        advice = ADVICE[failure.kind]
        return Ending(
            look,
            advice.headline,
            advice.remedy,
            failure.message,
            code=f"HTTP {failure.status}" if failure.status else "",
            concerns_connection=advice.concerns_connection,
            concerns_signatures=failure.kind == Kind.SIGNATURE,
            leaves_history=run.status == Status.FAILED and bool(reply.size),
            refuses_prompt=refuses_prompt(run.failure, reply),
            may_have_started=run.is_background and not run.upstream_ids and failure.kind in _UNCONFIRMED,
            retry_after_ms=round((failure.retry_after or 0) * 1000) if failure.is_transient else 0,
        )
    if reply.block_reason or (reply.block_message and not reply.candidates):
        why, remedy = _REASONS.get(reply.block_reason, (_("The service did not say why"), _REWORD))
        return Ending(
            look,
            _("The prompt was blocked"),
            f"{why}. {remedy}",
            reply.block_message,
            reply.block_reason,
            reply.prompt_ratings,
            refuses_prompt=refuses_prompt(None, reply),
        )
    return None


def candidate_ending(run: Run, candidate: Candidate) -> Ending | None:
    """Why one candidate ended, if not in the normal way."""
    reason, message = candidate.finish_reason, candidate.finish_message
    if candidate.status in (None, Status.COMPLETE):
        if run.status == Status.COMPLETE and not candidate.has_answer:
            return Ending(STATUS_LOOKS[Status.TRUNCATED], _("The model's answer is empty"), _RETRY, message, reason)
        return None
    look = STATUS_LOOKS[candidate.status]
    if reason == "MAX_TOKENS":
        return _limit_ending(run, candidate, look)
    headline, remedy = _REASONS.get(reason, _UNEXPLAINED)
    if candidate.status == Status.BLOCKED:
        headline, remedy = _("The answer was blocked"), f"{headline}. {remedy}"
    return Ending(
        look,
        headline,
        remedy,
        message,
        reason,
        candidate.ratings if candidate.status == Status.BLOCKED else (),
        concerns_signatures=reason == "MISSING_THOUGHT_SIGNATURE",
        leaves_history=run.status == Status.FAILED and candidate.has_answer,
    )


def _limit_ending(run: Run, candidate: Candidate, look: Look) -> Ending:
    if run.was_limited_by_budget:
        headline = _("The answer reached the limit that the team's budget set")
        remedy = _("One reply gets only part of what is left. Ask the model to continue, or set Max output tokens.")
        return Ending(look, headline, remedy, candidate.finish_message, candidate.finish_reason)
    limit = run.settings.get("max_output_tokens") or run.output_tokens + run.thinking_tokens
    higher = max(SMALLEST_SUGGESTED_LIMIT, 1 << (4 * limit - 1).bit_length())
    higher = min(higher, USUAL_OUTPUT_LIMIT if limit < USUAL_OUTPUT_LIMIT else LARGEST_OUTPUT_LIMIT)
    if run.thinking_tokens and not candidate.has_answer:
        headline = _("Thinking used the whole output limit")
        remedy = _("Thinking counts as output, and none was left for an answer. Raise the limit, or think less.")
    else:
        headline = _("The answer reached the output limit")
        remedy = _("Raise the limit, or ask the model to continue.")
    offer = higher if higher > limit else None
    return Ending(look, headline, remedy, candidate.finish_message, candidate.finish_reason, higher_limit=offer)
