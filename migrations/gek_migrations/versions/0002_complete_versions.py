"""Every version has all that scoring reads, under the field's names."""

from alembic import op

from gek_migrations.formats import complete_format_1

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    connection = op.get_bind()
    for (version_id,) in connection.exec_driver_sql("SELECT id FROM gek.versions").all():
        op.rename_table("holders", "role_fillers", schema=f"gek_v{version_id}")
    complete_format_1(connection)
