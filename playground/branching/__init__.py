"""Editing the tree of turns, and finding one's way in it."""
