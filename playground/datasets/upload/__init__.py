"""Uploading a file of rows: the preview, and saving."""
