import hashlib
import json
import time

from django.core.cache import cache

from playground.accounts.models import User
from playground.evaluations.engine import commands
from playground.evaluations.engine.plans import Plan
from playground.evaluations.models import Evaluation
from playground.evaluations.setup.draft import Draft

_STORING_SECONDS = 120
_REMEMBERED_SECONDS = 3600
_PAUSE_SECONDS = 0.05


def start_once(user: User, plan: Plan, draft: Draft) -> Evaluation:
    """The same form sent again leads to the evaluation that it has already started. Raises ValidationError."""
    key = f"evaluation-form:{user.pk}:{hashlib.sha256(json.dumps(draft, sort_keys=True).encode()).hexdigest()}"
    # Not a database lock, which would hold up every other writer while a large evaluation is stored.
    while not cache.add(f"{key}:lock", True, _STORING_SECONDS):
        time.sleep(_PAUSE_SECONDS)
    try:
        if started := Evaluation.objects.filter(pk=cache.get(key)).first():
            return started
        evaluation = commands.create(user, plan)
        cache.set(key, evaluation.pk, _REMEMBERED_SECONDS)
        commands.start(evaluation, user)
        return evaluation
    finally:
        cache.delete(f"{key}:lock")
