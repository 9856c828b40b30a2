"""What a create is going to say. It runs off the event loop."""

import hashlib
import secrets
from dataclasses import dataclass

from playground.sandbox.catalog import RESPONSE_TOKENS, WINDOW
from playground.sandbox.errors import Json, Refusal
from playground.sandbox.files.store import FileStore
from playground.sandbox.generate.continuation import Bookmark, read_token, write_token
from playground.sandbox.interactions.checks import check_settings, is_research, model_of
from playground.sandbox.interactions.errors import NamedRefusal, blocked_word
from playground.sandbox.interactions.history import History, text_of
from playground.sandbox.interactions.options import Options
from playground.sandbox.interactions.reading import read_question
from playground.sandbox.interactions.record import Record
from playground.sandbox.interactions.research import research
from playground.sandbox.script.check_question import check_question
from playground.sandbox.script.compose import compose
from playground.sandbox.script.exchange import Exchange, next_exchange
from playground.sandbox.script.pieces import Piece, count_tokens
from playground.sandbox.script.question import Question
from playground.sandbox.seals import decode_bytes
from playground.sandbox.webhooks.checks import check_config


@dataclass(frozen=True)
class Plan:
    body: Json
    question: Question
    options: Options
    # The conversation before this create's own input.
    earlier: History
    input_tokens: dict[str, int]
    # One, except in the background, where the server goes on by itself.
    exchanges: list[Exchange]
    continuation_token: str
    # How long an agent takes, unless a directive sets the rate.
    seconds: float | None


def plan_create(body: Json, previous: Record | None, files: FileStore) -> Plan:
    model = model_of(body)
    check_settings(body, model)
    check_config(body.get("webhook_config", {}))
    token = body.get("continuation_token")
    if not body["input"] and not (token and previous):
        raise Refusal("Missing required parameter 'input'.")
    # A continuation answers the same history again, from further on in the reply.
    earlier = previous.earlier.after(previous.input + ([] if token else previous.steps())) if previous else History()
    history = earlier.after(body["input"])
    history.check_ready(model.generation)
    identity = hashlib.sha256(ascii((model.id, history.turn, text_of(history.prompt))).encode()).digest()
    bookmark = _read_bookmark(token, identity) if token else Bookmark(secrets.randbits(31), 0)
    question, options = read_question(body, model, history, bookmark.seed, files)
    input_tokens = _input_tokens(body, history)
    if question.directive.block:
        raise NamedRefusal(blocked_word(question.directive.block), "The input was blocked. (Simulated.)")
    if is_research(body):
        reply, seconds = research(question, body.get("agent_config", {}), history.requests)
    else:
        check_question(question)
        reply, seconds = compose(question), None
    exchanges = _exchanges(question, reply, bookmark.position, body.get("background", False))
    token = write_token(Bookmark(question.seed, exchanges[-1].end), identity)
    return Plan(body, question, options, earlier, input_tokens, exchanges, token, seconds)


def _read_bookmark(token: str, identity: bytes) -> Bookmark:
    try:
        return read_token(decode_bytes(token), identity)
    except ValueError:
        raise Refusal("'continuation_token' is not valid base64.") from None


def _input_tokens(body: Json, history: History) -> dict[str, int]:
    settings = count_tokens(body.get("system_instruction", "") + str(body.get("tools") or ""))
    tokens = history.tokens | {"text": history.tokens.get("text", 0) + settings}
    if (total := sum(tokens.values())) > WINDOW:
        raise Refusal(f"The input token count ({total}) exceeds the maximum number of tokens allowed ({WINDOW}).")
    return tokens


def _exchanges(question: Question, reply: list[Piece], start: int, background: bool) -> list[Exchange]:
    limit = RESPONSE_TOKENS if question.streamed else question.model.unary_tokens
    exchanges = [next_exchange(question, reply, start, limit)]
    while background and exchanges[-1].finish == "CONTINUATION":
        exchanges.append(next_exchange(question, reply, exchanges[-1].end, limit))
    return exchanges
