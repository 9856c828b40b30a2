"""Decides the whole reply to a question. The same question and seed always give the same reply."""

import json
from random import Random

from playground.sandbox.script.calls import make_calls
from playground.sandbox.script.check_question import check_question
from playground.sandbox.script.directive import bad_directive
from playground.sandbox.script.filler import scripted_text
from playground.sandbox.script.findings import Claim
from playground.sandbox.script.grounded import write_grounded
from playground.sandbox.script.media.reply import media_reply, medium_for
from playground.sandbox.script.phrases import phrases_for
from playground.sandbox.script.pieces import Piece, count_tokens, text_pieces
from playground.sandbox.script.prose import write_markdown
from playground.sandbox.script.question import Question
from playground.sandbox.script.tools import use_tools
from playground.sandbox.script.values import invent_value

THINKING_TOKENS = {"minimal": 0, "low": 60, "medium": 180, "high": 420, "xhigh": 900}
TOKENS_PER_SUMMARY = 110
# A reply of any length takes a few seconds at most: longer ones come in larger chunks.
CHUNK_CHARACTERS = 20
MAX_NATURAL_CHUNKS = 80
ANY_JSON = {"type": "object", "properties": {"answer": {"type": "string"}, "confidence": {"type": "number"}}}


def compose(question: Question, candidate: int = 0) -> list[Piece]:
    """Thoughts, the work of built-in tools, and then calls, media or text. Raises Refusal."""
    check_question(question)
    if question.directive.block:
        return []
    random = Random(ascii((question.seed, candidate, question.model.id, question.turn, question.text)))
    # Thinking draws from its own generator, so that showing it does not change the answer.
    opening = _think(question, Random(random.random()))
    uses = use_tools(question, random)
    opening += [Piece("tool", "", 1 + count_tokens(use.code + "".join(use.queries)), tool=use) for use in uses]
    calls = make_calls(question, random)
    if not calls and (medium := medium_for(question)):
        return opening + media_reply(question, medium, random)
    if uses and question.format == "markdown" and not question.directive.scripted:
        return opening + _chunked(write_grounded(question, uses), question) + calls
    return opening + (calls or _chunked([Claim(_answer(question, candidate, random), ())], question))


def _chunked(passages: list[Claim], question: Question) -> list[Piece]:
    """The text up to the first stop sequence. A sentence that is cut short loses its sources."""
    text, directive = "".join(passage.text for passage in passages), question.directive
    size = directive.chunk_size if directive.scripted else max(CHUNK_CHARACTERS, len(text) // MAX_NATURAL_CHUNKS)
    stops = [index for stop in question.stop_sequences if stop and (index := text.find(stop)) >= 0]
    room = min(stops, default=len(text))
    pieces: list[Piece] = []
    for passage in passages:
        pieces += text_pieces(passage.text[: max(room, 0)], size)
        room -= len(passage.text)
        if passage.sources and room >= 0:
            pieces[-1] = pieces[-1]._replace(claim=passage)
    return pieces


def _think(question: Question, random: Random) -> list[Piece]:
    tokens = round(THINKING_TOKENS[question.thinking_level or question.model.default_level] * random.uniform(0.8, 1.2))
    if question.thinking_budget is not None:
        tokens = min(question.thinking_budget, tokens or THINKING_TOKENS["low"])
    if not tokens:
        return []
    if not question.show_thoughts:
        return [Piece("thought", "", tokens)]
    stages = phrases_for(question.text).thoughts[: 1 + tokens // TOKENS_PER_SUMMARY]
    return [
        Piece("thought", random.choice(stage) + "\n\n", (tokens + index) // len(stages))
        for index, stage in enumerate(stages)
    ]


def _answer(question: Question, candidate: int, random: Random) -> str:
    directive = question.directive
    if directive.scripted:
        shape = directive.shape or ("json" if question.format == "json" else "markdown")
        return scripted_text(question.seed + candidate, directive.chunk_count, directive.chunk_size, shape)
    broken = directive.invalid
    if broken and question.schema is None:
        raise bad_directive("invalid needs a response schema to break")
    if question.format == "markdown":
        return write_markdown(question, random)
    fallback = ANY_JSON if question.format == "json" else {"type": "string"}
    value = invent_value(fallback if question.schema is None else question.schema, question.text, random, broken)
    return str(value) if question.format == "enum" else json.dumps(value, ensure_ascii=False, indent=2)
