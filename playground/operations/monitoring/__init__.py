"""Readiness, metrics and the log of runs."""
