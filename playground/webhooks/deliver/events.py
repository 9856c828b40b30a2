"""What a run's ending is called in a delivery, and what the delivery says of it."""

from django.conf import settings

from playground.conversations.models import Conversation
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Reply, Status
from playground.runs.endings import STATUS_LOOKS, candidate_ending, reply_ending
from playground.runs.models import Run

PING = "ping"
FAILED = "interaction.failed"
EVENT_OF_STATUS: dict[str, str] = {
    Status.COMPLETE: "interaction.completed",
    Status.TRUNCATED: "interaction.completed",
    Status.NEEDS_ACTION: "interaction.requires_action",
    Status.BLOCKED: FAILED,
    Status.INTERRUPTED: FAILED,
    Status.FAILED: FAILED,
}
CODE_CHARACTERS = 80


def event_data(run: Run, reply: Reply) -> JsonObject:
    data: JsonObject = {"id": run.upstream_id or f"run_{run.pk}"}
    if EVENT_OF_STATUS[run.status] == FAILED:
        data["error_code"], data["error_message"] = _error(run, reply)
    if settings.PUBLIC_URL and (conversation := Conversation.objects.filter(thread__turns=run.pk).first()):
        data["url"] = settings.PUBLIC_URL + conversation.get_absolute_url()
    return data


def _error(run: Run, reply: Reply) -> tuple[str, str]:
    """In the playground's words, since the upstream's may quote the prompt or the reply."""
    at_fault = (candidate for candidate in reply.candidates.values() if candidate.status == run.status)
    ending = reply_ending(run, reply) or next((candidate_ending(run, candidate) for candidate in at_fault), None)
    if not ending:
        return run.status, str(STATUS_LOOKS[run.status].label)
    code = (run.failure.get("reason") or run.failure["kind"]) if run.failure else ending.code or run.status
    return code[:CODE_CHARACTERS].lower().replace("-", "_"), str(ending.headline)
