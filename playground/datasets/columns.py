"""Columns: which of them a name means, and changing them in a dataset that the caller has locked."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from django.core.exceptions import ValidationError
from django.db.models import TextField, Value
from django.db.models.functions import Concat, Left, Length
from django.utils.translation import gettext as _

from playground.core import limits
from playground.datasets.cell_files import file_ids, release
from playground.datasets.models import Dataset, Row
from playground.datasets.rows import ROWS_AT_ONCE, save_rows

_SEPARATORS = re.compile(r"[\s_-]+")


def match(variable_names: Iterable[str], columns: Sequence[str]) -> dict[str, int | None]:
    """The very same name, or else the first that differs only in case, width, spaces, `_` and `-`."""
    alike = {_spelling(column): index for index, column in reversed(list(enumerate(columns)))}
    return {name: columns.index(name) if name in columns else alike.get(_spelling(name)) for name in variable_names}


def check_names(names: Sequence[str]) -> None:
    if len(names) > limits.DATASET_COLUMNS:
        raise ValidationError(_("A dataset has at most %(limit)d columns.") % {"limit": limits.DATASET_COLUMNS})
    for index, name in enumerate(names):
        if not name:
            raise ValidationError(_("Give the column a name."))
        if len(name) > limits.COLUMN_NAME_CHARACTERS:
            message = _("A column's name has at most %(limit)d characters.")
            raise ValidationError(message % {"limit": limits.COLUMN_NAME_CHARACTERS})
        if name in names[:index]:
            raise ValidationError(_("There is already a column called “%(name)s”.") % {"name": name})


def add_columns(dataset: Dataset, names: Sequence[str]) -> None:
    _name(dataset, [*dataset.columns, *names])
    # The stored list is lengthened as text, in one statement: other writers would wait seconds for a loop over rows.
    opened = Left("cells", Length("cells") - 1, output_field=TextField())
    dataset.rows.update(cells=Concat(opened, Value(',""' * len(names) + "]"), output_field=TextField()))


def rename_column(dataset: Dataset, index: int, name: str) -> None:
    _name(dataset, [*dataset.columns[:index], name, *dataset.columns[index + 1 :]])


def delete_column(dataset: Dataset, index: int) -> None:
    if len(dataset.columns) == 1:
        raise ValidationError(_("A dataset needs at least one column. Rename this one instead."))
    del dataset.columns[index]
    dataset.deleted_columns.append(index)
    dataset.save(update_fields=["columns", "deleted_columns", "changed_at"])
    for rows in _in_batches(dataset):
        release(file_ids([row.cells.pop(index) for row in rows]))
        save_rows(rows)


def _name(dataset: Dataset, names: list[str]) -> None:
    check_names(names)
    dataset.columns = names
    dataset.save(update_fields=["columns", "changed_at"])


def _in_batches(dataset: Dataset) -> Iterator[list[Row]]:
    last = -1
    while rows := list(dataset.rows.filter(position__gt=last)[:ROWS_AT_ONCE]):
        yield rows
        last = rows[-1].position


def _spelling(name: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name).casefold())
