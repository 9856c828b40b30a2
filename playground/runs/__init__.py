"""Turns, the runs that produce them, their event log and what they cost."""
