"""Scores for a space: against a grammar, a pair design or human ratings."""
