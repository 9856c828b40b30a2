"""Gives each event of a plan its time, and the interaction its end."""

import secrets
import time

from playground.sandbox.errors import Json
from playground.sandbox.interactions.errors import blocked_word, error_of
from playground.sandbox.interactions.plan import Plan
from playground.sandbox.interactions.record import Record, Timed
from playground.sandbox.interactions.streaming import is_answer
from playground.sandbox.interactions.usage import usage_of
from playground.sandbox.interactions.writing import Step, write_steps
from playground.sandbox.mishaps import Mishap
from playground.sandbox.pacing import SCRIPTED_RATE, WARM_UP_CHUNKS
from playground.sandbox.script.directive import bad_directive

STATUSES = {"STOP": "completed", "MAX_TOKENS": "incomplete", "CONTINUATION": "requires_continuation"}
ENDLESS = ("queued", "in_progress")
# The part of an agent's time that goes on thinking and searching, before it writes.
WORKING_SHARE = 0.7


def schedule(plan: Plan, mishap: Mishap | None) -> Record:
    body, directive, options = plan.body, plan.question.directive, plan.options
    background = body.get("background", False)
    if options.status in ENDLESS and not background:
        raise bad_directive(f"status={options.status} needs a background run")
    events = _timed(plan, [step for exchange in plan.exchanges for step in write_steps(exchange.pieces)])
    record = Record(_header(body), time.time(), background, plan.earlier, body["input"], events)
    record.resume, record.unchainable = options.resume, options.expire
    if directive.cut is not None and (background or mishap):
        record.cut, record.cuts = directive.cut, (directive.times or 1) if background else 1
    last = events[-1][0] if events else directive.delay or 0
    if mishap and mishap.error:
        answers = [position for position, (_, event) in enumerate(events) if is_answer(event)]
        if mishap.after < len(answers):
            last = events[answers[mishap.after]][0]
            del events[answers[mishap.after] :]
        record.end(last, {"status": "failed", "errors": [error_of(mishap.error)]}, breaks=True)
    elif options.status in ENDLESS:
        record.running = options.status
        record.events = [] if options.status == "queued" else events
    else:
        record.end(last, _outcome(plan))
    return record


def _header(body: Json) -> Json:
    who = "agent" if body.get("agent") else "model"
    return {
        "id": f"v1_{secrets.token_hex(24)}" if body.get("store", True) else "",
        "object": "interaction",
        who: body[who],
        "service_tier": body.get("service_tier", "standard"),
    }


def _outcome(plan: Plan) -> Json:
    finish = plan.exchanges[-1].finish
    pieces = [piece for exchange in plan.exchanges for piece in exchange.pieces]
    calls = finish == "STOP" and any(piece.kind == "call" for piece in pieces)
    status = plan.options.status or ("requires_action" if calls else STATUSES.get(finish, "failed"))
    outcome: Json = {"status": status, "usage": usage_of(plan.input_tokens, pieces)}
    if status == "requires_continuation":
        outcome["continuation_token"] = plan.continuation_token
    if status == "failed":
        word = "api_error" if finish in STATUSES else blocked_word(finish)
        outcome["errors"] = [{"message": "The interaction could not be finished. (Simulated.)", "code": word}]
    return outcome


def _timed(plan: Plan, steps: list[Step]) -> list[Timed]:
    """A step starts with its first delta and stops with its last."""
    directive = plan.question.directive
    at, working_gap, answer_gap = _pace(plan, steps)
    halfway = (sum(len(step.deltas) for step in steps) + 1) // 2
    events: list[Timed] = []
    written = 0
    for index, step in enumerate(steps):
        for number, delta in enumerate(step.deltas):
            if written:
                at += answer_gap if step.start["type"] == "model_output" else working_gap
            at += directive.stall if written == halfway else 0
            written += 1
            if not number:
                events.append((at, {"index": index, "step": step.start, "event_type": "step.start"}))
            events.append((at, {"index": index, "delta": delta, "event_type": "step.delta"}))
        events.append((at, {"index": index, "event_type": "step.stop"}))
    return events


def _pace(plan: Plan, steps: list[Step]) -> tuple[float, float, float]:
    """Seconds before the first delta, between deltas of work, and between deltas of the answer."""
    directive = plan.question.directive
    rate, delay = directive.rate, directive.delay
    if rate is None and directive.scripted:
        rate = SCRIPTED_RATE
    elif rate is None and plan.seconds:
        answers = sum(len(step.deltas) for step in steps if step.start["type"] == "model_output")
        work = sum(len(step.deltas) for step in steps) - answers
        working_gap = plan.seconds * WORKING_SHARE / max(work, 1)
        return (delay or 0) + working_gap, working_gap, plan.seconds * (1 - WORKING_SHARE) / max(answers, 1)
    elif rate is None:
        rate = plan.question.model.rate
        delay = WARM_UP_CHUNKS / rate if delay is None else delay
    gap = 1 / rate if rate else 0
    return delay or 0, gap, gap
