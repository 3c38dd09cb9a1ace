"""Runs the migrations on the connection that `gek.store.database` hands over."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table_schema="gek")
with context.begin_transaction():
    context.run_migrations()
