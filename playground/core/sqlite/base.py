from collections import defaultdict, deque
from sqlite3 import Connection
from typing import Any

from django.db.backends.sqlite3 import base

IDLE_CONNECTIONS = 8

# A connection that is pushed out of a full queue closes as it is freed.
_idle: defaultdict[str, deque[Connection]] = defaultdict(lambda: deque(maxlen=IDLE_CONNECTIONS))


class DatabaseWrapper(base.DatabaseWrapper):
    """Keeps closed connections for the next thread.

    Under ASGI each request has a new thread, so CONN_MAX_AGE keeps nothing. A new connection reads the whole schema
    again, and closing the last one checkpoints the log.
    """

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection:
        self._pool = _idle[str(conn_params["database"])]
        try:
            return self._pool.pop()
        except IndexError:
            connection: Connection = super().get_new_connection(conn_params)
            return connection

    def _close(self) -> None:
        if self.connection is None:
            return
        if self.in_atomic_block or self.connection.in_transaction:
            self.connection.close()
        else:
            self._pool.append(self.connection)
