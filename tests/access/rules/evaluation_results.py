from tests.access.rule import EDITORS, MEMBERS, OWNER, Rule
from tests.access.world import PRIVATE_WORD
from tests.support.evaluation_results import ended_evaluation


def _made(world):
    return ended_evaluation(world.owner, ["P F", "E W"], team=world.team, name=PRIVATE_WORD, state="paused")


def evaluation(world):
    return [_made(world).pk]


def cell(world):
    made = _made(world)
    return [made.pk, made.cells.earliest("pk").pk]


RULES = {
    **{f"evaluations:{name}": Rule("GET", MEMBERS, evaluation) for name in ("results", "csv", "xlsx", "report")},
    **{
        f"evaluations:{name}": Rule("POST", EDITORS, evaluation)
        for name in ("cancel", "retry_errors", "retry_failed", "run_again")
    },
    "evaluations:delete": Rule("POST", OWNER, evaluation),
    "evaluations:resume": [Rule(method, EDITORS, evaluation) for method in ("GET", "POST")],
    "evaluations:cell": Rule("GET", MEMBERS, cell),
    "evaluations:override": Rule("POST", EDITORS, cell, lambda world: {"verdict": "failed"}),
    "evaluations:open_cell": Rule("POST", MEMBERS, cell),
    "evaluations/<uuid:id>/socket/": Rule("SOCKET", MEMBERS, evaluation),
}
