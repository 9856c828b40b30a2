"""Deleting accounts, and what nothing refers to."""
