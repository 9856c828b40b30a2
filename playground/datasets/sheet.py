"""One page of a dataset, as the grid's script takes it. As JSON it keeps the NUL and CR that HTML would change."""

from collections.abc import Iterable

from django.urls import reverse

from playground.datasets.models import Dataset
from playground.datasets.rows import files_of
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject

PAGE_ROWS = 50


def sheet_of(dataset: Dataset, page: str) -> JsonObject:
    pages = max(dataset.row_count - 1, 0) // PAGE_ROWS + 1
    number = min(max(int(page), 1), pages) if page.isdecimal() and len(page) < 10 else 1
    skipped = (number - 1) * PAGE_ROWS
    # Only the index is walked to skip rows.
    positions = list(dataset.rows.values_list("position", flat=True)[skipped : skipped + PAGE_ROWS])
    rows = list(dataset.rows.filter(position__in=positions))
    return {
        "columns": [{"key": key, "name": name} for key, name in zip(dataset.column_keys, dataset.columns, strict=True)],
        "rows": [{"id": row.pk, "cells": row.cells} for row in rows],
        "files": described(files_of(rows).values()),
        "rowCount": dataset.row_count,
        "page": number,
        "pages": pages,
        "pageRows": PAGE_ROWS,
    }


def described(files: Iterable[Attachment]) -> JsonObject:
    return {
        str(file.pk): {
            "name": file.name,
            "url": file.get_absolute_url() if file.digest else "",
            "thumbnail": reverse("files:thumbnail", args=[file.pk]) if file.has_thumbnail else "",
        }
        for file in files
    }
