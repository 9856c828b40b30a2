import json
from dataclasses import dataclass

from playground.compare.json_diff import Fields, fields_of
from playground.gemini.protocols import read_reply
from playground.rendering import displayable
from playground.runs.endings import STATUS_LOOKS
from playground.runs.models import Run
from playground.schemas.verdict import Verdict


@dataclass(frozen=True)
class Answer:
    """What a reply said, without its thoughts: the candidate from which the conversation goes on."""

    run: Run
    text: str
    fields: Fields | None
    verdict: Verdict | None

    @property
    def outcome(self) -> str:
        look = STATUS_LOOKS.get(self.run.status)
        return str(look.label) if look else ""


def answer_of(run: Run) -> Answer:
    candidate = read_reply(run.turn.protocol, run.turn.content).leading
    if candidate is None:
        return Answer(run, "", None, None)
    calls = [
        f"{call.name}({json.dumps(call.arguments, ensure_ascii=False, sort_keys=True)})" for call in candidate.calls
    ]
    text = "\n".join(filter(None, [candidate.text(), *calls]))
    verdict = (run.verdicts or {}).get(str(candidate.index))
    return Answer(run, displayable(text), fields_of(text), Verdict.from_json(verdict) if verdict else None)
