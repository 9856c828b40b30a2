from django.dispatch import Signal

shared_files_wanted = Signal()
"""Sent with `user` and the `ids` of others' attachments. Each app that shows turns answers with those they may read."""
