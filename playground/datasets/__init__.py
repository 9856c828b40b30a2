"""Rows of values for a prompt's variables."""
