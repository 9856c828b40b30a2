"""A line for each run that ends: ids, counts and times, and nothing that was said."""

import logging
from functools import partial
from typing import Any

from django.db import transaction

from playground.runs.models import Bill, Run

logger = logging.getLogger(__name__)

_LOGGED = (
    *("user_id", "team_id", "connection_id", "purpose", "model", "status", "is_simulated"),
    *("first_token_ms", "total_ms", *(field.name for field in Bill._meta.fields)),
)


def log_run(run: Run, **signal: Any) -> None:
    if logger.isEnabledFor(logging.INFO):
        facts = {"run_id": run.pk} | {name: getattr(run, name) for name in _LOGGED}
        facts["failure"] = run.failure and run.failure["kind"]
        transaction.on_commit(partial(logger.info, "run finished", extra={"facts": facts}))
