"""Affective norms: reading lists, and scoring words by the ratings of their contexts."""
