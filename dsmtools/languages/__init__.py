"""Artificial languages, each with its ground truth."""
