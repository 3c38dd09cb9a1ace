"""Postgres: its tables and reads, the cache, and the private server."""
