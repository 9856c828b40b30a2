"""Changing single cells of a locked dataset. A change names the value that it replaces, so none is lost unseen."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from playground.datasets.cell_files import file_ids, release
from playground.datasets.models import Cell, Dataset
from playground.datasets.rows import check_length, save_rows


class Change(NamedTuple):
    row: int
    column_key: int
    was: object
    value: Cell


class Outcome(NamedTuple):
    now: Cell | None
    """What the cell holds afterwards. None if it is gone."""
    problem: str = ""
    is_conflict: bool = False


def change_cells(dataset: Dataset, changes: Sequence[Change]) -> list[Outcome]:
    rows = dataset.rows.in_bulk([change.row for change in changes])
    indexes = {key: index for index, key in enumerate(dataset.column_keys)}
    outcomes = []
    for change in changes:
        if change.row in rows and change.column_key in indexes:
            outcomes.append(_change(rows[change.row].cells, indexes[change.column_key], change))
        else:
            outcomes.append(Outcome(None, _("Its row or column has been deleted. Copy your text to another cell.")))
    save_rows(list(rows.values()))
    dataset.save(update_fields=["changed_at"])
    return outcomes


def _change(cells: list[Cell], index: int, change: Change) -> Outcome:
    stored = cells[index]
    if stored == change.value:  # Also a change that is sent again because its answer was lost.
        return Outcome(stored)
    if stored != change.was:
        return Outcome(stored, _("It was changed elsewhere while you were editing. Choose which to keep."), True)
    try:
        check_length(change.value)
    except ValidationError as error:
        return Outcome(stored, error.messages[0])
    release(file_ids([stored]))
    cells[index] = change.value
    return Outcome(change.value)
