"""Decides the whole reply to a question. The same question and seed always give the same reply."""

import json
import re
from random import Random
from typing import Any

from playground.sandbox.script.directive import bad_directive
from playground.sandbox.script.filler import scripted_text
from playground.sandbox.script.phrases import phrases_for
from playground.sandbox.script.pieces import Piece, count_tokens, text_pieces
from playground.sandbox.script.prose import write_markdown
from playground.sandbox.script.question import Function, Question
from playground.sandbox.script.values import invent_value

THINKING_TOKENS = {"minimal": 0, "low": 60, "medium": 180, "high": 420, "xhigh": 900}
TOKENS_PER_SUMMARY = 110
MAX_PARALLEL_CALLS = 4
# A reply of any length takes a few seconds at most: longer ones come in larger chunks.
CHUNK_CHARACTERS = 20
MAX_NATURAL_CHUNKS = 80
ANY_JSON = {"type": "object", "properties": {"answer": {"type": "string"}, "confidence": {"type": "number"}}}


def compose(question: Question, candidate: int = 0) -> list[Piece]:
    if question.directive.block:
        return []
    random = Random(ascii((question.seed, candidate, question.model.id, question.turn, question.text)))
    # Thinking draws from its own generator, so that showing it does not change the answer.
    thoughts = _think(question, Random(random.random()))
    if calls := _choose_functions(question):
        return thoughts + [_call(function, question, random) for function in calls]
    directive = question.directive
    if directive.scripted:
        size = directive.chunk_size
        shape = directive.shape or ("json" if question.format == "json" else "markdown")
        text = scripted_text(question.seed + candidate, directive.chunk_count, size, shape)
    else:
        text = _answer(question, random)
        size = max(CHUNK_CHARACTERS, len(text) // MAX_NATURAL_CHUNKS)
    stops = [index for stop in question.stop_sequences if stop and (index := text.find(stop)) >= 0]
    return thoughts + text_pieces(text[: min(stops, default=None)], size)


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


def _answer(question: Question, random: Random) -> str:
    broken = question.directive.invalid
    if broken and question.schema is None:
        raise bad_directive("invalid needs a response schema to break")
    if question.format == "markdown":
        return write_markdown(question, random)
    fallback = ANY_JSON if question.format == "json" else {"type": "string"}
    value = invent_value(fallback if question.schema is None else question.schema, question.text, random, broken)
    return str(value) if question.format == "enum" else json.dumps(value, ensure_ascii=False, indent=2)


def _choose_functions(question: Question) -> list[Function]:
    """Those that the prompt names, in parallel; otherwise the one whose name is nearest to its words."""
    if not question.functions or (question.results and not question.must_call):
        return []
    prompt = question.text.lower()
    words = set(re.findall(r"[\w-]+", prompt, re.ASCII))
    named = [function for function in question.functions if function.name.lower() in words]

    def overlap(function: Function) -> int:
        return sum(word.lower() in prompt for word in re.findall(r"[A-Za-z][a-z]{2,}", function.name))

    return named[:MAX_PARALLEL_CALLS] or [max(question.functions, key=overlap)]


def _call(function: Function, question: Question, random: Random) -> Piece:
    arguments: Any = invent_value(function.parameters, question.text, random) if function.parameters else {}
    return Piece("call", function.name, count_tokens(function.name + json.dumps(arguments)), arguments)
