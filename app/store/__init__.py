"""Postgres: tables, publishing a snapshot, batched reads and the private server."""
