"""The catalogue of knowledge bases."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "names",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("last_number", sa.Integer, nullable=False),
        schema="gek",
    )
    op.create_table(
        "versions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, sa.ForeignKey("gek.names.name"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("kb_hash", sa.Text, nullable=False),
        sa.Column("manifest", JSONB, nullable=False),
        sa.Column("sizes", JSONB, nullable=False),
        sa.Column("published", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("name", "number"),
        schema="gek",
    )
    op.create_table(
        "default_kb",
        sa.Column("only_row", sa.Boolean, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("number", sa.Integer),
        schema="gek",
    )
    op.create_table(
        "norms",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("checksum", sa.Text, nullable=False),
        sa.Column("about", sa.JSON, nullable=False),
        sa.Column("ratings", sa.JSON, nullable=False),
        schema="gek",
    )
