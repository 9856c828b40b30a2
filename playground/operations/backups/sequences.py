"""The last id that each table gave out. The highest stored one will not do: the ledger remembers deleted runs' ids."""

from collections.abc import Mapping

from django.db import connection

_POSTGRESQL_SEQUENCES = """
    SELECT owner.relname, sequence.oid::regclass::text, pg_sequence_last_value(sequence.oid)
    FROM pg_class sequence
    JOIN pg_depend ON objid = sequence.oid AND classid = 'pg_class'::regclass AND deptype IN ('a', 'i')
    JOIN pg_class owner ON owner.oid = refobjid
    WHERE sequence.relkind = 'S' AND pg_table_is_visible(owner.oid)
"""


def last_ids() -> dict[str, int]:
    with connection.cursor() as cursor:
        cursor.execute(_POSTGRESQL_SEQUENCES if connection.vendor == "postgresql" else "SELECT * FROM sqlite_sequence")
        return {row[0]: row[-1] for row in cursor.fetchall() if row[-1]}


def continue_after(ids: Mapping[str, int]) -> None:
    """No sequence goes back."""
    now = last_ids()
    behind = {table: id for table, id in ids.items() if id > now.get(table, 0)}
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_SEQUENCES)
            for table, sequence, _last in cursor.fetchall():
                if table in behind:
                    cursor.execute("SELECT setval(%s, %s)", [sequence, behind[table]])
        else:
            for table, id in behind.items():
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, id])
