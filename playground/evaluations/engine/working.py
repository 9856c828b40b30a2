"""One cell, from its run to its verdict."""

from collections.abc import Awaitable, Callable

from django.utils.translation import gettext as _

from playground.evaluations.checks.judging import judge
from playground.evaluations.checks.kinds import CaseValues, Kind
from playground.evaluations.checks.rubric import question, read_grade
from playground.evaluations.engine.asking import Ask
from playground.evaluations.engine.claiming import Claim
from playground.evaluations.engine.outcomes import Ended, conclude
from playground.evaluations.models import CellState, Evaluation
from playground.gemini.json_types import JsonObject
from playground.gemini.prompts import prompt_content, prompt_text
from playground.gemini.reply import Reply
from playground.gemini.seam import Message
from playground.gemini.variables import filled
from playground.runs.models import Turn

Call = Callable[[Ask], Awaitable[Ended]]


class NoVerdictError(Exception):
    """The call was stopped, held back or told to come later. Its cell waits again."""


async def work_on(evaluation: Evaluation, claim: Claim, call: Call) -> None:
    """Leaves the outcome on the cell, unsaved."""
    cell = claim.ask.cell
    if claim.refusal and not claim.answer:
        cell.state, cell.note = CellState.ERROR, claim.refusal
        return
    try:
        ended = claim.answer or await call(claim.ask)
        results, note = [], ""
        if ended.is_answer:
            values = dict(zip(evaluation.columns, cell.case.cells, strict=False))
            results = await judge(evaluation.checks, ended.answer, values)
            for index, check in enumerate(evaluation.checks):
                if check["kind"] == Kind.RUBRIC:
                    grade = claim.grades.get(index)
                    if grade is None or _read(grade, index)["passed"] is None:
                        grade = await call(_question(claim.ask, index, check, ended, values))
                    results.append(_read(grade, index))
                    note = note if grade.is_answer else _("The judge failed. %(error)s") % {"error": grade.note}
        conclude(cell, ended, results, note)
    except NoVerdictError:
        cell.state = CellState.WAITING


def _read(grade: Ended, index: int) -> JsonObject:
    return read_grade(grade.reply if grade.is_answer else Reply(), index)


def _question(asked: Ask, index: int, check: JsonObject, ended: Ended, values: CaseValues) -> Ask:
    sent, messages = filled(asked.settings, asked.messages[-1:])
    task = "\n\n".join(filter(None, [sent.system_instruction, prompt_text(messages[0].content)]))
    settings, text = question(check, task, ended.answer, values)
    prompt = Turn(thread_id=asked.prompt.thread_id, role="user", content=prompt_content(text))
    return Ask(asked.cell, check["connection"], settings, [Message("user", prompt.content)], prompt, check_index=index)
