"""Which functions a reply calls, round by round."""

import json
import re
from random import Random
from typing import Any

from playground.sandbox.script.computer import next_action
from playground.sandbox.script.pieces import Piece, count_tokens
from playground.sandbox.script.question import Function, Question, Tools
from playground.sandbox.script.values import invent_value

MAX_PARALLEL_CALLS = 4


def make_calls(question: Question, random: Random) -> list[Piece]:
    computer = question.tools.computer
    action = next_action(question, computer) if computer else None
    if functions := _choose_functions(question):
        return [
            _call(
                function.name, invent_value(function.parameters, question.text, random) if function.parameters else {}
            )
            for function in functions
        ]
    return [_call(*action)] if action else []


def _choose_functions(question: Question) -> list[Function]:
    wanted, done = _wanted_functions(question), len(question.rounds)
    again = question.must_call or question.directive.loop
    if wanted and question.directive.sequential:
        return [wanted[done % len(wanted)]] if again or done < len(wanted) else []
    return wanted[:MAX_PARALLEL_CALLS] if again or not question.results else []


def _wanted_functions(question: Question) -> list[Function]:
    """Those that the prompt names. Failing that, and with no built-in tool to use, the one nearest to its words."""
    prompt = question.text.lower()
    words = set(re.findall(r"[\w-]+", prompt, re.ASCII))
    named = [function for function in question.functions if function.name.lower() in words]
    optional = question.tools != Tools() and not (question.must_call or question.directive.loop)
    if named or optional or not question.functions:
        return named

    def overlap(function: Function) -> int:
        return sum(word.lower() in prompt for word in re.findall(r"[A-Za-z][a-z]{2,}", function.name))

    return [max(question.functions, key=overlap)]


def _call(name: str, arguments: Any) -> Piece:
    return Piece("call", name, count_tokens(name + json.dumps(arguments)), arguments)
