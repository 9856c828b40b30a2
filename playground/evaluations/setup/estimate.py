"""How many calls a plan makes, and roughly what they cost."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from playground.connections.catalog import model_facts
from playground.connections.models import Connection
from playground.datasets.rows import files_of
from playground.evaluations.checks.kinds import Answer, Kind
from playground.evaluations.checks.rubric import question
from playground.evaluations.engine.plans import Plan, VariantPlan
from playground.gemini.estimates import IMAGE_TOKENS, FileSize, estimate_tokens
from playground.gemini.facts import ModelFacts
from playground.gemini.prompts import inline_part
from playground.gemini.reply import Reply
from playground.gemini.settings import Settings
from playground.gemini.usage import Usage
from playground.gemini.variables import pieces, texts_of
from playground.runs.ledger.pricing import cost_at_most

SAMPLED_ROWS = 50
ANSWER_TOKENS = 300
_GRADE_TOKENS = 80
_THINKING_TOKENS = {"minimal": 0, "low": 300, "medium": 700, "high": 1500, "xhigh": 3000}


@dataclass(frozen=True)
class Line:
    label: str
    model: str
    calls: int
    usage: Usage
    """Of one call."""
    cost: Decimal | None
    """Of all its calls."""
    is_simulated: bool


@dataclass(frozen=True)
class Estimate:
    answers: list[Line]
    grades: list[Line]

    @property
    def lines(self) -> list[Line]:
        return self.answers + self.grades

    @property
    def calls(self) -> int:
        return sum(line.calls for line in self.lines)

    @property
    def judge_calls(self) -> int:
        return sum(line.calls for line in self.grades)

    @property
    def cost(self) -> Decimal | None:
        """Of the calls that have a price."""
        known = [line.cost for line in self.lines if line.cost is not None]
        return sum(known, Decimal()) if known else None

    @property
    def unpriced_models(self) -> list[str]:
        return list(dict.fromkeys(line.model for line in self.lines if line.cost is None))

    @property
    def is_simulated(self) -> bool:
        return all(line.is_simulated for line in self.lines)


@dataclass(frozen=True)
class _RowSize:
    """Mean tokens: of the text in each column, and of all of a row's files."""

    texts: list[int]
    files: int


def estimate(plan: Plan, connections: Mapping[str, Connection]) -> Estimate:
    size = _row_size(plan)
    calls = plan.dataset.row_count * plan.repeats
    answers = [
        _line(variant.label, variant.connection, variant.settings, calls, _input(variant, plan, size), ANSWER_TOKENS)
        for variant in plan.variants
        if variant.connection
    ]
    judged = sum(line.usage.input + line.usage.output for line in answers) // len(answers)
    grades = []
    for check in plan.checks:
        if check["kind"] == Kind.RUBRIC:
            settings, text = question(check, "", Answer(Reply(), {}, None, None), {})
            reference = size.texts[plan.dataset.columns.index(check["column"])] if "column" in check else 0
            tokens = estimate_tokens([settings.system_instruction, settings.schema, text], {}) + judged + reference
            connection = connections[check["connection"]]
            grades.append(_line(_("Judge"), connection, settings, calls * len(answers), tokens, _GRADE_TOKENS))
    return Estimate(answers, grades)


def _line(label: str, connection: Connection, settings: Settings, calls: int, input: int, output: int) -> Line:
    facts = model_facts(connection, settings.agent or settings.model)
    output = IMAGE_TOKENS if facts.image_price is not None else output
    most = settings.max_output_tokens or output + _thinking(settings, facts)
    output = min(output, most)
    thinking = min(_thinking(settings, facts), most - output)
    candidates = settings.candidate_count or 1
    usage = Usage(input=input, output=output * candidates, thinking=thinking * candidates)
    cost = cost_at_most(facts, usage, settings.service_tier)
    return Line(label, facts.id, calls, usage, None if cost is None else cost * calls, connection.is_simulated)


def _thinking(settings: Settings, facts: ModelFacts) -> int:
    if facts.thinks is False:
        return 0
    usual = _THINKING_TOKENS.get(
        settings.thinking_level or facts.default_thinking_level or "", _THINKING_TOKENS["medium"]
    )
    budget = settings.thinking_budget
    return usual if budget is None or budget < 0 else min(usual, budget)


def _input(variant: VariantPlan, plan: Plan, size: _RowSize) -> int:
    settings, contents = variant.settings, [message.content for message in variant.messages]
    files = {str(file.pk): FileSize(file.mime_type, file.size) for file in variant.files}
    fixed = [settings.system_instruction, settings.schema or "", settings.functions, *contents]
    texts = [settings.system_instruction, *(text for content in contents for text in texts_of(content))]
    uses = Counter(piece.name for text in texts for piece in pieces(text, dict.fromkeys(settings.variables, "")))
    filled = sum(size.texts[plan.mapping[name]] * uses[name] for name in settings.variables)
    return estimate_tokens(fixed, files) + filled + size.files


def _row_size(plan: Plan) -> _RowSize:
    rows = list(plan.dataset.rows.all()[:SAMPLED_ROWS])
    files = {str(id): FileSize(file.mime_type, file.size) for id, file in files_of(rows).items()}

    def mean(values: Iterable[object]) -> int:
        return estimate_tokens(list(values), files) // max(len(rows), 1)

    columns = zip(*(row.cells for row in rows), strict=True)
    texts = [mean(cell for cell in column if isinstance(cell, str)) for column in columns]
    return _RowSize(texts or [0] * len(plan.dataset.columns), mean(inline_part(id, "") for id in files))
