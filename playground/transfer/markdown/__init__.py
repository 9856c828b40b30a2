"""Conversations as Markdown, for reading. It does not import back."""
