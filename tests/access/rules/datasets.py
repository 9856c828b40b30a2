from playground.datasets.models import Dataset
from playground.datasets.rows import append_rows
from tests.access.rule import EDITORS, MEMBERS, OWNER, SIGNED_IN, Rule
from tests.access.world import PRIVATE_WORD


def dataset(world):
    made = Dataset.objects.create(owner=world.owner, team=world.team, name=PRIVATE_WORD, columns=[PRIVATE_WORD])
    append_rows(made, [[PRIVATE_WORD]])
    return [made.pk]


def turn(world):
    return [world.run.pk]


EDITS = (
    *("save_cells", "paste", "add_row", "reach_rows", "delete_rows"),
    *("add_column", "rename_column", "delete_column"),
)
RULES = {
    "datasets:list": Rule("GET", SIGNED_IN),
    "datasets:new": [Rule("GET", SIGNED_IN), Rule("POST", SIGNED_IN)],
    "datasets:grid": Rule("GET", MEMBERS, dataset),
    "datasets:sheet": Rule("GET", MEMBERS, dataset),
    "datasets:download": Rule("GET", MEMBERS, dataset),
    "datasets:settings": [Rule("GET", EDITORS, dataset), Rule("POST", EDITORS, dataset)],
    "datasets:delete": Rule("POST", OWNER, dataset),
    "datasets:save_file": Rule("POST", EDITORS, data=lambda world: {"dataset": dataset(world)[0]}),
    "datasets:add_turn": [Rule("GET", MEMBERS, turn), Rule("POST", MEMBERS, turn)],
    **{f"datasets:{name}": Rule("POST", EDITORS, dataset) for name in EDITS},
}
