"""Telling a store that cannot be used just now from a fault in the code."""

import errno
import sqlite3

from django.db import InterfaceError, OperationalError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)
# By name, as their libraries need not be installed.
_UNREACHABLE = {
    "redis.exceptions.ConnectionError",
    "redis.exceptions.TimeoutError",
    "botocore.exceptions.ConnectionError",
    "botocore.exceptions.HTTPClientError",
}


def is_outage(error: BaseException | None) -> bool:
    """Whether the same work may succeed later, once the disk has room or the database, Redis or S3 is back."""
    if isinstance(error, OperationalError | InterfaceError):
        # SQLite reports a wrong statement as an OperationalError too.
        return getattr(error.__cause__, "sqlite_errorcode", None) != sqlite3.SQLITE_ERROR
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return True
    return any(f"{kind.__module__}.{kind.__name__}" in _UNREACHABLE for kind in type(error).__mro__)
