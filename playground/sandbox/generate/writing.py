"""Writes a plan as GenerateContent responses: a stream of events, or one body."""

import json
import secrets
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, zip_longest
from random import Random

from playground.sandbox.errors import Json
from playground.sandbox.generate.check_contents import SIGNATURE
from playground.sandbox.generate.continuation import Bookmark, write_token
from playground.sandbox.generate.grounding import grounding_fields
from playground.sandbox.generate.parts import media_part, tool_parts
from playground.sandbox.generate.plan import Plan
from playground.sandbox.generate.usage import total_of
from playground.sandbox.script.pieces import DIVISIBLE, Piece
from playground.sandbox.seals import seal

CHECKPOINTS_FROM = 32_768
CHECKPOINT_EVERY = 5_000
# What a tool's findings add to the prompt. Google does not count those of Search.
TOOL_TOKENS = 120
HARM_CATEGORIES = ("DANGEROUS_CONTENT", "HARASSMENT", "HATE_SPEECH", "SEXUALLY_EXPLICIT")

to_json = json.JSONEncoder(ensure_ascii=False).encode


def encode(text: str) -> bytes:
    # A lone surrogate from the prompt goes back as the JSON escape that it came in.
    return text.encode(errors="backslashreplace")


class ResponseWriter:
    """Keeps the running totals of one response. Use it for either `events` and `last_event`, or `whole`."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.model = plan.question.model
        self.random = Random(f"{plan.question.seed} {plan.identity.hex()} {len(plan.question.rounds)} {plan.start}")
        self.thought_tokens = 0
        self.answer_tokens = 0
        self.tool_tokens = 0
        self.media_tokens: Counter[str] = Counter()
        self.next_checkpoint = CHECKPOINTS_FROM
        self.candidates_with_calls: set[int] = set()
        self.signs_next_text = self.model.makes == "image"
        # What every event repeats is serialised once.
        self.prompt_tokens = total_of(plan.prompt_details)
        self.ending = (
            f'"promptTokensDetails": {to_json(plan.prompt_details)},"serviceTier": "{plan.service_tier}"}},'
            f'"modelVersion": "{self.model.version}","responseId": "{secrets.token_urlsafe(17)}"}}'
        )

    def events(self) -> Iterator[tuple[bool, str]]:
        """Each event before the last, and whether it is part of the answer. Candidates take turns."""
        for row in zip_longest(*(exchange.pieces for exchange in self.plan.exchanges)):
            for index, piece in enumerate(row):
                if piece and (parts := self._parts(piece, index)):
                    content = f'"content": {{"parts": [{parts}],"role": "model"}}'
                    candidate = f'{{{content},{self._checkpoint()}"index": {index}}}'
                    yield piece.kind != "thought", self._response(f'"candidates": [{candidate}]')

    def last_event(self) -> str:
        if self.plan.question.directive.block:
            return self._blocked()
        return self._finished([[{"text": ""}] for _ in self.plan.exchanges])

    def whole(self) -> str:
        if self.plan.question.directive.block:
            return self._blocked()
        return self._finished(
            [
                [part for piece in _joined(exchange.pieces) for part in json.loads(f"[{self._parts(piece, index)}]")]
                for index, exchange in enumerate(self.plan.exchanges)
            ]
        )

    def _parts(self, piece: Piece, index: int) -> str:
        """Count the piece, and return the JSON of its parts, if it has any to show."""
        if piece.kind == "thought":
            self.thought_tokens += piece.tokens
            return f'{{"text": {to_json(piece.text)},"thought": true}}' if piece.text else ""
        self.answer_tokens += piece.tokens
        if piece.kind == "text" and not self.signs_next_text:
            return f'{{"text": {to_json(piece.text)}}}' if piece.text else ""
        signed = self.model.generation >= 3
        if piece.tool:
            self.tool_tokens += 0 if piece.tool.kind == "search" else TOOL_TOKENS
            parts = tool_parts(piece.tool, self.plan.shows_tools, self.model.generation >= 3)
        elif piece.media:
            self.media_tokens[piece.media.kind.upper()] += piece.tokens
            parts = [media_part(piece.media)]
            signed = signed and piece.media.kind == "image"
        elif piece.kind == "text":
            self.signs_next_text = False
            parts = [{"text": piece.text}]
        else:
            call_id = {"id": secrets.token_hex(4)} if self.model.generation >= 3 else {}
            parts = [{"functionCall": {"name": piece.text, "args": piece.arguments, **call_id}}]
            signed = self.plan.shows_tools or index not in self.candidates_with_calls
            self.candidates_with_calls.add(index)
        return ",".join(to_json(part | {"thoughtSignature": self._signature()} if signed else part) for part in parts)

    def _checkpoint(self) -> str:
        spent = self.thought_tokens + self.answer_tokens
        if spent < self.next_checkpoint or not self.model.continues:
            return ""
        self.next_checkpoint = spent + CHECKPOINT_EVERY
        return f'"continuationToken": "{self._token(self.plan.start + spent)}",'

    def _finished(self, parts_by_candidate: list[list[Json]]) -> str:
        candidates = []
        for index, (parts, exchange) in enumerate(zip(parts_by_candidate, self.plan.exchanges, strict=True)):
            finish = exchange.finish
            content = {"parts": parts, "role": "model"} if parts else {"role": "model"}
            candidate: Json = {"content": content, "finishReason": finish, "index": index}
            candidate |= grounding_fields(exchange.pieces)
            if index in self.candidates_with_calls:
                candidate["finishMessage"] = "Model generated function call(s)."
            elif parts and self.model.generation >= 3 and not self.media_tokens and finish in ("STOP", "MAX_TOKENS"):
                parts[-1]["thoughtSignature"] = self._signature()
            if finish == "CONTINUATION" or (finish == "MAX_TOKENS" and self.model.continues):
                candidate["continuationToken"] = self._token(exchange.end)
            if finish.endswith("SAFETY"):
                candidate["safetyRatings"] = _ratings()
            candidates.append(candidate)
        return self._response(f'"candidates": {to_json(candidates)}')

    def _blocked(self) -> str:
        reason = self.plan.question.directive.block or ""
        feedback = {"blockReason": reason} | ({"safetyRatings": _ratings()} if reason.endswith("SAFETY") else {})
        return self._response(f'"promptFeedback": {to_json(feedback)}')

    def _response(self, content: str) -> str:
        answer = f'"candidatesTokenCount": {self.answer_tokens},' if self.answer_tokens else ""
        thoughts = f'"thoughtsTokenCount": {self.thought_tokens},' if self.thought_tokens else ""
        total = self.prompt_tokens + self.answer_tokens + self.thought_tokens + self.tool_tokens
        if self.tool_tokens:
            answer += f'"toolUsePromptTokenCount": {self.tool_tokens},'
        if self.media_tokens:
            details = [{"modality": name, "tokenCount": count} for name, count in self.media_tokens.items()]
            answer += f'"candidatesTokensDetails": {to_json(details)},'
        return (
            f'{{{content},"usageMetadata": {{"promptTokenCount": {self.prompt_tokens},'
            f'{answer}{thoughts}"totalTokenCount": {total},{self.ending}'
        )

    def _signature(self) -> str:
        return seal(self.random.randbytes(48), SIGNATURE)

    def _token(self, position: int) -> str:
        return write_token(Bookmark(self.plan.question.seed, position), self.plan.identity)


def _joined(pieces: list[Piece]) -> Iterator[Piece]:
    for kind, group in groupby(pieces, key=lambda piece: piece.kind):
        run = list(group)
        if kind not in DIVISIBLE:
            yield from run
        else:
            yield Piece(kind, "".join(piece.text for piece in run), sum(piece.tokens for piece in run))


def _ratings() -> list[Json]:
    ratings: list[Json] = [
        {"category": f"HARM_CATEGORY_{name}", "probability": "NEGLIGIBLE"} for name in HARM_CATEGORIES
    ]
    ratings[0] |= {"probability": "HIGH", "blocked": True}
    return ratings
