"""Middleware for every request. All of it is async-capable."""
