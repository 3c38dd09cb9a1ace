"""The trials in faults.py and stress.py share the tests' database."""

from tests.conftest import database, fresh_url, load, starter

__all__ = ["database", "fresh_url", "load", "starter"]
