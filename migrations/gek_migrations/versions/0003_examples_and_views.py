"""Versions have room for examples, have readable views, and name the rules of their counts."""

import sqlalchemy as sa
from alembic import op

from gek_migrations.views import create_views, views_of

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    connection = op.get_bind()
    for row in connection.exec_driver_sql("SELECT id, name, number FROM gek.versions").all():
        schema = f"gek_v{row.id}"
        op.create_table(
            "passages",
            sa.Column("position", sa.BigInteger),
            sa.Column("text", sa.LargeBinary),
            schema=schema,
        )
        op.create_table(
            "mentions",
            sa.Column("id", sa.Integer),
            sa.Column("word", sa.Text),
            sa.Column("role", sa.Text),
            sa.Column("mentions", sa.LargeBinary),
            sa.Column("lexeme", sa.Integer),
            schema=schema,
        )
        for table, columns in {
            "lexemes": ("id", "lemma"),
            "passages": ("position",),
            "mentions": ("id", "lexeme"),
        }.items():
            for column in columns:
                op.create_index(f"{table}_by_{column}", table, [column], schema=schema)
        connection.exec_driver_sql(f"ANALYZE {schema}.lexemes")
        create_views(connection, views_of(*row), schema)
    connection.exec_driver_sql(
        """UPDATE gek.versions SET sizes = sizes || jsonb_build_object(
            'has_text', 0, 'files_without_text', jsonb_array_length(manifest -> 'sources')
        ), manifest = jsonb_set(
            manifest || '{"repaired": 0, "dictionary": ""}',
            '{options}', (manifest -> 'options') || '{"keep_lemmas": false, "rules": 0}'
        )"""
    )
