"""Everything that is decided before the first byte of a response. It runs off the event loop."""

import hashlib
import secrets
from dataclasses import dataclass

from playground.sandbox.catalog import RESPONSE_TOKENS, WINDOW, Model
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.files.store import FileStore
from playground.sandbox.generate.check_contents import check_conversation, check_shape
from playground.sandbox.generate.check_settings import check_settings
from playground.sandbox.generate.continuation import Bookmark, read_token, request_identity
from playground.sandbox.generate.parsing import parse_body
from playground.sandbox.generate.reading import read_question
from playground.sandbox.generate.usage import prompt_details, total_of
from playground.sandbox.script.compose import compose
from playground.sandbox.script.directive import MAX_CHARACTERS, MAX_CHUNKS, bad_directive
from playground.sandbox.script.exchange import Exchange, next_exchange
from playground.sandbox.script.question import Question


@dataclass(frozen=True)
class Plan:
    question: Question
    # One for each candidate.
    exchanges: list[Exchange]
    start: int
    identity: bytes
    fingerprint: bytes
    prompt_details: list[Json]
    service_tier: str
    # Whether the request asks to see the built-in tools' calls as parts.
    shows_tools: bool


def plan_response(raw: bytes, model: Model, streamed: bool, files: FileStore) -> Plan:
    body = parse_body(raw, "GenerateContentRequest")
    check_shape(body.get("contents", []))
    check_settings(body, model)
    check_conversation(body["contents"], model)
    details = prompt_details(body)
    if (tokens := total_of(details)) > WINDOW:
        raise Refusal(f"The input token count ({tokens}) exceeds the maximum number of tokens allowed ({WINDOW}).")

    identity = request_identity(body, model)
    token = body.get("continuationToken")
    bookmark = read_token(token, identity) if token else Bookmark(secrets.randbits(31), 0)
    question = read_question(body, model, bookmark.seed, files, streamed)
    candidates = body.get("generationConfig", {}).get("candidateCount", 1)
    _check_candidates(question, candidates)
    limit = RESPONSE_TOKENS if streamed else model.unary_tokens
    tier = body.get("serviceTier", "STANDARD").replace("UNSPECIFIED", "STANDARD")
    return Plan(
        question=question,
        exchanges=[
            next_exchange(question, compose(question, index), bookmark.position, limit) for index in range(candidates)
        ],
        start=bookmark.position,
        identity=identity,
        fingerprint=identity + hashlib.sha256(raw).digest(),
        prompt_details=details,
        service_tier=tier.lower(),
        shows_tools=body.get("toolConfig", {}).get("includeServerSideToolInvocations", False),
    )


def count_request(raw: bytes) -> Json:
    body = parse_body(raw, "CountTokensRequest")
    if "generateContentRequest" in body:
        if body.get("contents"):
            raise Refusal("* CountTokensRequest: contents and generate_content_request must not both be set.")
        body = body["generateContentRequest"]
        if not body.get("model", "").startswith("models/"):
            raise Refusal("* CountTokensRequest.generate_content_request.model: unexpected model name format")
    check_shape(body.get("contents", []))
    details = prompt_details(body)
    return {"totalTokens": total_of(details), "promptTokensDetails": details}


def _check_candidates(question: Question, candidates: int) -> None:
    directive = question.directive
    if candidates > 1 and directive.exchanges > 1:
        raise bad_directive("continue works with one candidate only")
    chunks = candidates * directive.chunk_count
    if chunks > MAX_CHUNKS or chunks * directive.chunk_size > MAX_CHARACTERS:
        raise bad_directive(f"all candidates together may have {MAX_CHUNKS} chunks and {MAX_CHARACTERS} characters")
