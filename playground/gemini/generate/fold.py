from collections import Counter
from dataclasses import replace

from playground.gemini.extra import merge
from playground.gemini.generate.grounding import across_the_answer, byte_spans, read_grounding, tool_uses
from playground.gemini.generate.parts import PartList
from playground.gemini.generate.usage import read_usage
from playground.gemini.json_types import JsonObject, as_count, as_list, as_object, as_objects, as_text
from playground.gemini.reply import Call, Candidate, Rating, Reply, Status
from playground.gemini.seam import Request
from playground.gemini.usage import Usage

_STATUS_OF_REASON = {
    reason: status
    for status, reasons in {
        Status.COMPLETE: "STOP",
        Status.BLOCKED: "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION MODEL_ARMOR "
        "PUP_LIMITED_DISABLED IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION",
        Status.FAILED: "MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE "
        "MALFORMED_RESPONSE NO_IMAGE IMAGE_OTHER OTHER",
    }.items()
    for reason in reasons.split()
}
# Each event of a stream carries only the new entries of these lists. Any other field replaces its earlier value.
_GROWING_LISTS = {
    "groundingMetadata": ("groundingChunks", "groundingSupports", "webSearchQueries", "imageSearchQueries"),
    "urlContextMetadata": ("urlMetadata",),
    "citationMetadata": ("citationSources", "citations"),
    "logprobsResult": ("topCandidates", "chosenCandidates"),
}


class GenerateFold:
    def __init__(self) -> None:
        self.reply = Reply()
        self._fields: JsonObject = {}
        self._candidates: dict[int, _CandidateFold] = {}
        self._earlier_usages: list[Usage] = []
        self._spent_token = ""

    def start_exchange(self) -> None:
        self._earlier_usages = self.usages()
        self._fields.pop("usageMetadata", None)
        for candidate in self._candidates.values():
            self._spent_token = candidate.reopen() or self._spent_token

    def start_resume(self) -> None:
        """This protocol stores nothing, so there is nothing to resume."""

    def conclude(self) -> None:
        for candidate in self._candidates.values():
            candidate.conclude()

    def stored(self) -> None:
        return None

    def feed(self, response: JsonObject) -> None:
        for name, value in response.items():
            if name == "candidates":
                self._feed_candidates(as_objects(value))
            elif value:
                self._fields[name] = value
        self.reply.model_version = as_text(self._fields.get("modelVersion"))
        if response.get("promptFeedback"):
            feedback = as_object(response["promptFeedback"])
            self.reply.block_reason = as_text(feedback.get("blockReason"))
            self.reply.block_message = as_text(feedback.get("blockReasonMessage"))
            self.reply.prompt_ratings = _ratings(feedback.get("safetyRatings"))

    def _feed_candidates(self, candidates: list[JsonObject]) -> None:
        for candidate in candidates:
            index = as_count(candidate.get("index"))
            if index not in self._candidates:
                self._candidates[index] = _CandidateFold(index)
                self.reply.candidates[index] = self._candidates[index].shown
            self._candidates[index].feed(candidate)

    def usages(self) -> list[Usage]:
        uses = sum((candidate.tool_uses() for candidate in self._candidates.values()), Counter[str]())
        counted = sum(self._earlier_usages, Usage()).grounding
        usage = read_usage(as_object(self._fields.get("usageMetadata")), uses - counted)
        return [*self._earlier_usages, usage] if usage else self._earlier_usages

    def status(self, streamed: bool) -> Status:
        if self.reply.block_reason:
            return Status.BLOCKED
        leading = self.reply.leading
        if streamed and not (leading and all(candidate.status for candidate in self.reply.candidates.values())):
            return Status.INTERRUPTED
        if leading is None:
            return Status.BLOCKED if self.reply.block_message else Status.FAILED
        status = leading.status or Status.COMPLETE
        has_calls = any(isinstance(block, Call) for block in leading.blocks)
        return Status.NEEDS_ACTION if has_calls and status == Status.COMPLETE else status

    def continuation(self, first: Request) -> Request | None:
        candidate = self._candidates.get(0)
        if candidate is None or candidate.shown.finish_reason != "CONTINUATION":
            return None
        if candidate.token in ("", self._spent_token):
            return None
        return replace(first, body=merge(first.body, {"continuationToken": candidate.token}))

    def content(self) -> JsonObject:
        return {"candidates": [self._candidates[index].content() for index in sorted(self._candidates)]} | self._fields


class _CandidateFold:
    def __init__(self, index: int) -> None:
        self.shown = Candidate(index)
        self.token = ""
        self._parts = PartList(self.shown.blocks)
        self._fields: JsonObject = {}
        self._is_first_of_exchange = True

    def feed(self, candidate: JsonObject) -> None:
        parts = as_objects(as_object(candidate.get("content")).get("parts"))
        metadata = as_object(candidate.get("groundingMetadata"))
        if supports := as_objects(metadata.get("groundingSupports")):
            spans = self._spans(parts)
            metadata = metadata | {"groundingSupports": [across_the_answer(support, spans) for support in supports]}
            candidate = candidate | {"groundingMetadata": metadata}
        self._is_first_of_exchange = False
        for part in parts:
            self._parts.add(part)
        for name, value in candidate.items():
            if name != "content" and value and value != "FINISH_REASON_UNSPECIFIED":
                self._note(name, value)

    def _spans(self, parts: list[JsonObject]) -> list[range]:
        """A part's index means something only in a whole response, and not once a stream has cut its parts up."""
        if not self._is_first_of_exchange:
            return []
        earlier = self._parts.whole()
        return byte_spans(earlier + parts)[len(earlier) :]

    def conclude(self) -> None:
        self.shown.grounding = read_grounding(self._fields, self._parts.whole(), self.shown.blocks)

    def tool_uses(self) -> Counter[str]:
        return tool_uses(self._fields)

    def _note(self, name: str, value: object) -> None:
        if name == "continuationToken":
            self.token = as_text(value)
            return
        if name in _GROWING_LISTS:
            gathered = self._fields.setdefault(name, {})
            for key, entries in as_object(value).items():
                if key in _GROWING_LISTS[name]:
                    gathered.setdefault(key, []).extend(as_list(entries))
                elif entries or key not in gathered:
                    gathered[key] = entries
            return
        self._fields[name] = value
        if name == "finishReason":
            self.shown.finish_reason = str(value).upper()
            # A reason that we do not know may mean anything but a normal end.
            self.shown.status = _STATUS_OF_REASON.get(self.shown.finish_reason, Status.TRUNCATED)
        elif name == "finishMessage":
            self.shown.finish_message = as_text(value)
        elif name == "safetyRatings":
            self.shown.ratings = _ratings(value)

    def reopen(self) -> str:
        """Forget how the last exchange ended. Return the token that it ended with."""
        token, self.token = self.token, ""
        self._is_first_of_exchange = True
        self._fields.pop("finishReason", None)
        self._fields.pop("finishMessage", None)
        self.shown.status, self.shown.finish_reason, self.shown.finish_message = None, "", ""
        return token

    def content(self) -> JsonObject:
        return {"content": {"role": "model", "parts": self._parts.whole()}} | self._fields


def _ratings(value: object) -> list[Rating]:
    return [
        Rating(
            as_text(rating.get("category")).removeprefix("HARM_CATEGORY_").lower(),
            as_text(rating.get("probability")).lower(),
            bool(rating.get("blocked")),
        )
        for rating in as_objects(value)
    ]
