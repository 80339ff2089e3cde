"""The database's own full-text index over `SearchText`.

On SQLite, a migration that alters that table drops these triggers, and has to create them again.
"""

from typing import Any

from django.db import migrations

SQLITE = [
    """CREATE VIRTUAL TABLE procedures_search USING fts5(
        title, body, content='procedures_searchtext', content_rowid='id', tokenize='ascii', prefix='1 2 3')""",
    """CREATE TRIGGER procedures_search_insert AFTER INSERT ON procedures_searchtext BEGIN
        INSERT INTO procedures_search(rowid, title, body) VALUES (new.id, new.title, new.body); END""",
    """CREATE TRIGGER procedures_search_delete AFTER DELETE ON procedures_searchtext BEGIN
        INSERT INTO procedures_search(procedures_search, rowid, title, body)
        VALUES ('delete', old.id, old.title, old.body); END""",
]
POSTGRESQL = [
    """CREATE INDEX procedures_search ON procedures_searchtext
        USING gin (array_to_tsvector(string_to_array(title || ' ' || body, ' '))) WITH (fastupdate = off)""",
    """CREATE INDEX procedures_search_title ON procedures_searchtext
        USING gin (array_to_tsvector(string_to_array(title, ' '))) WITH (fastupdate = off)""",
]


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in SQLITE if schema_editor.connection.vendor == "sqlite" else POSTGRESQL:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("procedures", "0001_initial")]
    operations = [migrations.RunPython(create_index)]
