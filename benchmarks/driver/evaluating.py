"""Queues an evaluation straight in the database. It needs Django to be set up."""

from typing import Any

from playground.accounts.models import User
from playground.connections.access import default_connection
from playground.datasets.models import Dataset
from playground.datasets.rows import append_rows
from playground.evaluations.engine.commands import Plan, VariantPlan, create, start
from playground.gemini.prompts import prompt_content
from playground.gemini.seam import Message
from playground.gemini.settings import Settings

VARIANTS = 2
PROMPT = "Sort this ticket: {{ticket}} [sandbox: chunks=5 size=40 rate=0 delay=0]"
CHECKS: list[dict[str, Any]] = [{"kind": "contains", "column": "expected"}, {"kind": "latency", "limit": "60"}]


def queue_evaluation(username: str, cell_count: int) -> None:
    """Prints its id."""
    user = User.objects.get(username=username)
    dataset = Dataset.objects.create(owner=user, name="Tickets", columns=["ticket", "expected"])
    append_rows(dataset, ([f"Order {row} is late.", "ez"[row % 2]] for row in range(cell_count // VARIANTS)))
    variants = [
        VariantPlan(
            f"Seed {seed}",
            default_connection(user),
            Settings(system_instruction="You sort support tickets.", seed=seed, variables={"ticket": ""}),
            [Message("user", prompt_content(PROMPT))],
        )
        for seed in range(VARIANTS)
    ]
    evaluation = create(user, Plan("Tickets", dataset, variants, {"ticket": 0}, CHECKS, concurrency=32))
    start(evaluation)
    print(evaluation.pk)
