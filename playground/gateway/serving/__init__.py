"""Answering API calls. This runs in front of Django's middleware, so sessions and cookies mean nothing here."""
