from django.dispatch import Signal

file_wanted = Signal()
"""Sent with `request`, `link` and `attachment_id`, for a file that is not on the link's branch.

A receiver returns the Attachment if this request may have it, and otherwise None.
"""
