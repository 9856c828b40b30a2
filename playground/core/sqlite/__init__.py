"""SQLite with its connections reused."""
