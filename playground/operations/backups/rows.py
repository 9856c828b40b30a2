"""A table as lines of JSON that belong to no database: the columns' names, then one array for each row."""

import json
from base64 import b64encode
from collections.abc import Iterator
from typing import IO, Any

from django.db import connection
from django.db.models import Field, JSONField, Model, TextField
from django.db.models.functions import Cast

ROWS_AT_ONCE = 50
BYTES_AT_ONCE = 1024 * 1024
# A restored server would wait for the processes that were alive at the backup.
LEFT_EMPTY = {"runs_lease"}


def write_rows(model: type[Model], output: IO[bytes]) -> int:
    fields = model._meta.concrete_fields
    output.write(_line([field.column for field in fields]))
    values = [Cast(field.attname, TextField()) if _is_text(field) else field.attname for field in fields]
    rows, count = model._base_manager.none() if model._meta.db_table in LEFT_EMPTY else model._base_manager.all(), 0
    for row in rows.order_by().values_list(*values).iterator(ROWS_AT_ONCE):
        output.write(_line(row))
        count += 1
    return count


def read_rows(model: type[Model], source: IO[bytes]) -> None:
    """Plain INSERTs, as saving a model would stamp its times afresh and encode its payloads again."""
    by_column = {field.column: field for field in model._meta.concrete_fields}
    columns, quote = json.loads(source.readline()), connection.ops.quote_name
    fields = [by_column[column] for column in columns]
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        for lines in _batches(source):
            rows = [
                [_stored(*pair, cursor.db) for pair in zip(fields, json.loads(line), strict=True)] for line in lines
            ]
            cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", rows)


def _batches(source: IO[bytes]) -> Iterator[list[bytes]]:
    while lines := source.readlines(BYTES_AT_ONCE):
        yield lines


def _is_text(field: "Field[Any, Any]") -> bool:
    return isinstance(field, TextField | JSONField)


def _stored(field: "Field[Any, Any]", value: Any, database: Any) -> Any:
    return value if value is None or _is_text(field) else field.get_db_prep_save(field.to_python(value), database)


def _line(values: object) -> bytes:
    return json.dumps(values, separators=(",", ":"), default=_as_text).encode() + b"\n"


def _as_text(value: object) -> str:
    """Times, decimals and UUIDs lose nothing as strings."""
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
