"""What a server must have to itself: its port and, unless it is one of several, its data."""

import errno
import socket
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from django.conf import settings
from django.core.management import CommandError
from filelock import FileLock, Timeout

from playground.operations.beside_others import advisory_lock

HIGHEST_PORT = 65535


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= HIGHEST_PORT:
        raise CommandError(f"{port} is not a port. Choose one from 1 to {HIGHEST_PORT}.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise CommandError(_remedy(error, host, port)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _remedy(error: OSError, host: str, port: int) -> str:
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is already in use. Stop the program that has it, or choose another port with --port."
    if error.errno == errno.EACCES:
        return f"You may not listen on port {port}. Choose one above 1023 with --port."
    return f"{host} is not an address of this machine. Use --host 127.0.0.1, or --host 0.0.0.0 to let others in."


@contextmanager
def data_folder_lock() -> Iterator[None]:
    """A second server would take the first one's running replies for orphans. The lock ends with the process."""
    try:
        lock = FileLock(settings.DATA_DIR / "serve.lock", mode=0o600).acquire(blocking=False)
    except Timeout as error:
        raise CommandError(
            f"Another server is using {settings.DATA_DIR}. Stop it, or set PLAYGROUND_DATA_DIR to another folder."
        ) from error
    with lock, _database_lock("pg_try_advisory_lock"):
        yield


def serving_lock() -> AbstractContextManager[None]:
    """Processes with PostgreSQL and Redis admit each other, and keep out only one that needs to be alone."""
    return _database_lock("pg_try_advisory_lock_shared") if settings.IS_CLUSTERED else data_folder_lock()


@contextmanager
def _database_lock(function: str) -> Iterator[None]:
    with advisory_lock(function, "serving") as is_granted:
        if not is_granted:
            raise CommandError(
                "Another server is using the database in DATABASE_URL. "
                "Stop it, or to run several servers, set REDIS_URL for all of them."
            )
        yield
