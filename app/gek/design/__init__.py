"""Designing stimuli: everyday words, matched, at each level of fit."""
