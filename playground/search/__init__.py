"""Finding conversations by their text."""
