from collections.abc import Sequence

from django.db import connection
from django.db.models import Field, Model


def update_rows(rows: Sequence[Model], names: Sequence[str]) -> None:
    """One prepared statement for all. `bulk_update` builds a CASE for each value, and is many times slower."""
    if not rows:
        return
    options, quote = rows[0]._meta, connection.ops.quote_name
    fields = [field for name in names if isinstance(field := options.get_field(name), Field)] + [options.pk]
    *changes, key = (f"{quote(str(field.column))} = %s" for field in fields)
    with connection.cursor() as cursor:
        values = [[field.get_db_prep_save(getattr(row, field.attname), cursor.db) for field in fields] for row in rows]
        cursor.executemany(f"UPDATE {quote(options.db_table)} SET {', '.join(changes)} WHERE {key}", values)
