"""Adding, reading and deleting rows. Whatever changes a dataset first locks it, so changes take turns."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.cell_files import file_ids, release, with_own_copies
from playground.datasets.models import Cell, Dataset, Row
from playground.files.models import Attachment

ROWS_AT_ONCE = 1000


@transaction.atomic
def append_rows(dataset: Dataset, rows: Iterable[Sequence[Cell]]) -> None:
    """Pads short rows and copies files. Past a limit it raises ValidationError, and adds none."""
    dataset.refresh_from_db(from_queryset=Dataset.objects.select_for_update())
    position = dataset.rows.aggregate(last=Max("position", default=-1))["last"] + 1
    remaining = iter(rows)
    while some := list(islice(remaining, ROWS_AT_ONCE)):
        if dataset.row_count + len(some) > limits.DATASET_ROWS:
            raise ValidationError(_("A dataset holds at most %(limit)s rows.") % {"limit": f"{limits.DATASET_ROWS:,}"})
        Row.objects.bulk_create(
            Row(dataset=dataset, position=at, cells=_fitted(dataset, cells)) for at, cells in enumerate(some, position)
        )
        position += len(some)
        dataset.row_count += len(some)
    dataset.save(update_fields=["row_count", "changed_at"])


def rows_from(dataset: Dataset, row_id: int, count: int) -> list[Row]:
    """This row and those below it. Where the dataset ends sooner, empty rows are added."""
    first = dataset.rows.filter(pk=row_id).first()
    if first is None:
        raise ValidationError(_("That row has been deleted. Choose another cell."))
    rows = dataset.rows.filter(position__gte=first.position)[:count]
    if missing := count - rows.count():
        append_rows(dataset, [[]] * missing)
    return list(rows)


def files_of(rows: Iterable[Row]) -> dict[UUID, Attachment]:
    return Attachment.objects.in_bulk([id for row in rows for id in file_ids(row.cells)])


def save_rows(rows: Sequence[Row]) -> None:
    """An upsert, because `bulk_update` builds a CASE for every row and is many times slower."""
    Row.objects.bulk_create(rows, ROWS_AT_ONCE, update_conflicts=True, update_fields=["cells"], unique_fields=["id"])


def delete_rows(dataset: Dataset, ids: Collection[int]) -> None:
    rows = dataset.rows.filter(pk__in=ids)
    release([id for row in rows for id in file_ids(row.cells)])
    dataset.row_count -= rows.delete()[0]
    dataset.save(update_fields=["row_count", "changed_at"])


def check_length(cell: Cell) -> None:
    if len(cell) > limits.CELL_CHARACTERS:
        message = _("A cell holds at most %(limit)s characters. Shorten the text, or put it in as a file.")
        raise ValidationError(message % {"limit": f"{limits.CELL_CHARACTERS:,}"})


def _fitted(dataset: Dataset, cells: Sequence[Cell]) -> list[Cell]:
    missing = len(dataset.columns) - len(cells)
    if missing < 0:
        raise ValidationError(_("A row has more cells than the dataset has columns. Add columns first."))
    for cell in cells:
        check_length(cell)
    return [*(with_own_copies(dataset, cells) if file_ids(cells) else cells), *[""] * missing]
