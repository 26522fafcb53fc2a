"""Distributional semantic models."""
