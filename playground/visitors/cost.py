"""The most that a link's visitors can spend."""

import json
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from playground.connections.catalog import model_facts
from playground.connections.models import Connection
from playground.gemini.prices import estimate_cost
from playground.gemini.usage import Usage
from playground.visitors.fixing import fix
from playground.visitors.models import Trial

# At worst every byte of UTF-8 is a token.
TOKENS_PER_CHARACTER = 4


@dataclass(frozen=True)
class Ceiling:
    runs: int
    input_tokens: int
    output_tokens: int
    cost: Decimal | None


def ceiling_of(trial: Trial, connection: Connection) -> Ceiling:
    """Every run that is left is priced as the last of a thread that is full to its limits."""
    fixed = fix(trial)
    settings, output = fixed.settings, trial.output_tokens
    prompt = max(trial.input_characters * TOKENS_PER_CHARACTER, _bytes_of(fixed.mock_results))
    preamble = _bytes_of([settings.system_instruction, settings.functions, settings.schema])
    sent = preamble + trial.thread_runs * prompt + (trial.thread_runs - 1) * output
    facts = model_facts(connection, settings.model)
    images = Counter({("output", "image"): output} if facts.image_price is not None else {})
    each = estimate_cost(facts, Usage(input=sent, output=output, by_modality=images), settings.service_tier)
    runs = max(trial.total_runs - trial.runs_used, 0)
    return Ceiling(runs, runs * sent, runs * output, None if each is None else runs * each)


def _bytes_of(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
