"""Reads a file of rows into a table of text. Nothing here touches the database."""
