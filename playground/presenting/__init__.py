"""Presenting a branch, and following a presenter."""
