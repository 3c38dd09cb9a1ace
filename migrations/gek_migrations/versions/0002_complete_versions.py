"""Versions have all that scoring reads, defaults stay put, and norm lists know their language."""

import json

import sqlalchemy as sa
from alembic import op

from gek_loaders.identifying import recognise_language
from gek_migrations.formats import complete_format_1

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    connection = op.get_bind()
    for (version_id,) in connection.exec_driver_sql("SELECT id FROM gek.versions").all():
        op.rename_table("holders", "role_fillers", schema=f"gek_v{version_id}")
    complete_format_1(connection)

    op.add_column("names", sa.Column("default_number", sa.Integer), schema="gek")
    op.execute(
        """UPDATE gek.names SET default_number = coalesce(
            (SELECT number FROM gek.default_kb WHERE name = names.name),
            (SELECT max(number) FROM gek.versions WHERE name = names.name)
        ) WHERE name IN (SELECT name FROM gek.default_kb UNION SELECT 'starter')"""
    )
    op.drop_column("default_kb", "number", schema="gek")

    for name, about, ratings in connection.exec_driver_sql(
        "SELECT name, about, ratings FROM gek.norms"
    ).all():
        words = (key.partition("\t")[0] for rated in ratings.values() for key in rated)
        about["lang"] = recognise_language(words)
        connection.exec_driver_sql(
            "UPDATE gek.norms SET about = %s WHERE name = %s", (json.dumps(about), name)
        )
