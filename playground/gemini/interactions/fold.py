from dataclasses import replace
from itertools import dropwhile, pairwise

from playground.gemini.errors import Kind
from playground.gemini.extra import merge
from playground.gemini.interactions.contents import INPUT_STEPS, listed
from playground.gemini.interactions.outcome import CONTINUES, FINAL, PENDING, outcome_of, status_of, usage_of
from playground.gemini.interactions.paths import stored_at
from playground.gemini.interactions.request import TRANSLATED, is_unstored
from playground.gemini.interactions.sources import grounding_of
from playground.gemini.interactions.transcript import Transcript
from playground.gemini.json_types import JsonObject, as_count, as_object, as_text, without_unset
from playground.gemini.reply import Candidate, Reply, Status
from playground.gemini.seam import Request, Stored
from playground.gemini.usage import Usage

# The status that each event of the whole interaction stands for, if it states none.
_INTERACTION_EVENTS = {
    "interaction.created": "in_progress",
    "interaction.in_progress": "in_progress",
    "interaction.requires_action": "requires_action",
    "interaction.completed": "completed",
    "interaction.status_update": "",
}
_NOT_KEPT = {"event_type", "event_id", "interaction", "interaction_id", "steps", "continuation_token"}
# Repeats of the request, which may hold secrets, and of the steps.
_NOT_KEPT |= {"input", "tools", "system_instruction", "environment", "webhook_config"}
_NOT_KEPT |= {"outputs", "output_text", "output_image", "output_audio", "output_video"}


class InteractionsFold:
    def __init__(self) -> None:
        self.reply = Reply()
        self._candidate = Candidate(0)
        self._transcript = Transcript(self._candidate.blocks)
        self._fields: JsonObject = {}
        self._earlier_usages: list[Usage] = []
        self._token = self._spent_token = ""

    def start_exchange(self) -> None:
        self._earlier_usages = self.usages()
        self._transcript.start_exchange(keeps_steps=status_of(self._fields) == CONTINUES)
        self._spent_token, self._token = self._token or self._spent_token, ""
        self._fields = {name: self._fields[name] for name in ("model", "agent") if name in self._fields}
        self._note_outcome()

    def start_resume(self) -> None:
        self._transcript.start_resume()

    def feed(self, response: JsonObject) -> None:
        event = as_text(response.get("event_type"))
        if event.startswith("step."):
            self._feed_step_event(event, response)
        elif event == "error":
            self._feed_interaction({"status": "failed", "errors": [response.get("error")]})
        elif event in _INTERACTION_EVENTS:
            # Some gateways put the interaction's fields in the event itself.
            if "id" in response and "interaction" not in response:
                self._fields[TRANSLATED] = True
            stated = without_unset(response) | without_unset(as_object(response.get("interaction")))
            self._feed_interaction({"status": _INTERACTION_EVENTS[event], "id": stated.get("interaction_id")} | stated)
        elif not event:
            self._feed_interaction(response)
        if event_id := as_text(response.get("event_id")):
            self._transcript.last_event_id = event_id

    def _feed_step_event(self, event: str, response: JsonObject) -> None:
        index = as_count(response.get("index"))
        if event == "step.delta" and (delta := as_object(response.get("delta"))):
            self._transcript.add_delta(index, delta)
        elif event == "step.start" and (step := as_object(response.get("step"))):
            self._transcript.start_step(index, step)
        elif event == "step.stop":
            self._transcript.stop_step(index)
        if usage := response.get("usage") or as_object(response.get("metadata")).get("total_usage"):
            self._fields["usage"] = usage
        self._note_blocks()

    def _feed_interaction(self, interaction: JsonObject) -> None:
        stated = without_unset(interaction)
        steps = _answer_steps(listed(stated.get("steps")))
        # Unlike the answer to a create, a fetched interaction begins with the results that it was sent.
        if "id" in self._fields and not any(_is_result(step.fields) for step in self._transcript.steps[:1]):
            steps = list(dropwhile(_is_result, steps))
        if "outputs" in stated:
            self._fields[TRANSLATED] = True
        if "status" in stated and stated["status"] != self._fields.get("status"):
            self._fields.pop("errors", None)
            self._fields.pop("error", None)
        self._fields |= {name: value for name, value in stated.items() if name not in _NOT_KEPT}
        self._token = as_text(stated.get("continuation_token")) or self._token
        status = status_of(self._fields)
        if status and status not in PENDING:
            self._transcript.end_stream()
        is_trusted = status not in (*PENDING, "cancelled", "failed")
        self._transcript.take_whole(steps, status in PENDING, is_trusted)
        self._note_outcome()

    def _note_outcome(self) -> None:
        outcome = outcome_of(self._fields, (step.fields.get("error") for step in self._transcript.steps))
        shown = self._candidate
        shown.status, shown.finish_reason, shown.finish_message = outcome.status, outcome.reason, outcome.message
        self.reply.failure = outcome.failure
        self.reply.model_version = as_text(self._fields.get("agent") or self._fields.get("model"))
        self._note_blocks()

    def _note_blocks(self) -> None:
        self.reply.revision = self._transcript.revision
        if self._candidate.blocks or self._candidate.status:
            self.reply.candidates[0] = self._candidate
        else:
            self.reply.candidates.clear()

    def conclude(self) -> None:
        self._transcript.conclude()
        self._candidate.grounding = grounding_of(self._transcript.steps, self._candidate.blocks)
        self._note_outcome()

    def stored(self) -> Stored | None:
        if is_unstored(self._fields):
            return None
        id, status = as_text(self._fields.get("id")), status_of(self._fields)
        return stored_at(id, self._transcript.last_event_id, status in PENDING, status in FINAL)

    def usages(self) -> list[Usage]:
        usage = usage_of(self._fields)
        return [*self._earlier_usages, usage] if usage else self._earlier_usages

    def status(self, streamed: bool) -> Status:
        if failure := self.reply.failure:
            return Status.BLOCKED if failure.kind == Kind.BLOCKED else Status.FAILED
        status = self._candidate.status
        if status is None and (streamed or status_of(self._fields)):
            return Status.INTERRUPTED
        status = status or (Status.COMPLETE if self._candidate.blocks else Status.FAILED)
        return Status.NEEDS_ACTION if status == Status.COMPLETE and self._candidate.calls else status

    def continuation(self, first: Request) -> Request | None:
        if status_of(self._fields) != CONTINUES or self._token in ("", self._spent_token):
            return None
        changes: JsonObject = {"continuation_token": self._token}
        if (stored := self.stored()) and not is_unstored(first.body):
            changes |= {"previous_interaction_id": stored.id, "input": None}
        return replace(first, body=merge(first.body, changes), replay=None)

    def content(self) -> JsonObject:
        return self._fields | {"steps": [step.whole() for step in self._transcript.steps]}


def _is_result(step: JsonObject) -> bool:
    return step.get("type") == "function_result"


def _answer_steps(steps: list[JsonObject]) -> list[JsonObject]:
    """A stored interaction may begin with its input, which can be a whole history that ends in function results."""
    types = [step.get("type") for step in steps]
    inputs = [at for at, kind in enumerate(types, 1) if kind == "user_input"]
    if inputs and types[0] in INPUT_STEPS:
        pairs = enumerate(pairwise(types), 2)
        results = [at for at, pair in pairs if pair == ("function_call", "function_result")]
        steps = steps[max(inputs + results) :]
    return [step for step in steps if step.get("type") not in INPUT_STEPS]
