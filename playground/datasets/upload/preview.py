"""What the preview shows of a table."""

from typing import Any

from playground.datasets.columns import match
from playground.datasets.models import Dataset
from playground.datasets.reading.table import Findings, Table
from playground.datasets.upload.saving import places_in
from playground.prompts.models import Version

FIRST_ROWS = 15
LAST_ROWS = 5


def preview_of(table: Table, found: Findings, dataset: Dataset | None, version: Version | None) -> dict[str, Any]:
    existing = dataset.columns if dataset else []
    places = places_in(existing, table, found.header != 0)
    names = [name if place is None else existing[place] for name, place in zip(table.columns, places, strict=True)]
    left_empty = [name for name in existing if name not in names]
    after = [*existing, *(name for name in names if name not in existing)]
    matches = match(version.variable_names, after) if version else {}
    return {
        "columns": [{"name": name, "is_new": dataset and name not in existing} for name in names],
        "left_empty": left_empty,
        "row_count": len(table.records),
        # Totals and footnotes are at the end.
        "first_rows": table.records[:FIRST_ROWS],
        "last_rows": table.records[FIRST_ROWS:][-LAST_ROWS:],
        "rows_between": max(len(table.records) - FIRST_ROWS - LAST_ROWS, 0),
        "version": version,
        "variables": [(name, None if index is None else after[index]) for name, index in matches.items()],
    }
