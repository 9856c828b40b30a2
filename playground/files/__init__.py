"""Attachments and generated media, stored once by hash."""
