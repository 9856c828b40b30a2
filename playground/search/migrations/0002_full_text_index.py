from django.db import migrations

_ADD = (
    "INSERT INTO search_index (rowid, terms) VALUES (new.id, new.scope || replace(new.terms, ' ', ' ' || new.scope));"
)
_REMOVE = (
    "INSERT INTO search_index (search_index, rowid, terms)"
    " VALUES ('delete', old.id, old.scope || replace(old.terms, ' ', ' ' || old.scope));"
)
CREATE = {
    "sqlite": [
        # After a scope's six characters, the prefix indexes cover a term's first one to four.
        "CREATE VIRTUAL TABLE search_index USING fts5"
        "(terms, content='', columnsize=0, tokenize=ascii, prefix='7 8 9 10')",
        f"CREATE TRIGGER search_added AFTER INSERT ON search_passage BEGIN {_ADD} END",
        f"CREATE TRIGGER search_changed AFTER UPDATE ON search_passage BEGIN {_REMOVE} {_ADD} END",
        f"CREATE TRIGGER search_removed AFTER DELETE ON search_passage BEGIN {_REMOVE} END",
    ],
    "postgresql": [
        "ALTER TABLE search_passage ADD vector tsvector GENERATED ALWAYS AS"
        " (array_to_tsvector(string_to_array(scope || replace(terms, ' ', ' ' || scope), ' '))) STORED",
        "CREATE INDEX search_index ON search_passage USING gin (vector)",
    ],
}
DROP = {
    "sqlite": [*(f"DROP TRIGGER search_{name}" for name in ("added", "changed", "removed")), "DROP TABLE search_index"],
    "postgresql": ["ALTER TABLE search_passage DROP vector"],
}


def create_index(apps, schema_editor):
    for statement in CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps, schema_editor):
    for statement in DROP[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]

    operations = [
        migrations.RunPython(create_index, drop_index),
        migrations.RunSQL(
            "INSERT INTO search_change (thread_id) SELECT thread_id FROM conversations_conversation ORDER BY thread_id",
            "DELETE FROM search_passage",
        ),
    ]
