"""Corpus files in, counts out. Knows no database, so it runs on any worker."""
