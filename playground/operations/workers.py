"""Several processes behind one port. One that dies is replaced."""

import logging
import multiprocessing
import signal
import socket
import threading
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

import django
from django.conf import settings
from django.core.management import CommandError

from playground.operations.server import serve_on

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 0.5


def check_workers(count: int) -> None:
    if count < 1:
        raise CommandError("--workers must be at least 1.")
    needs = {
        "DATABASE_URL": "a PostgreSQL database, since SQLite serves one process",
        "REDIS_URL": "a Redis server, which carries live replies and sign-in limits between processes",
    }
    if count > 1 and (
        missing := [f"Set {name} to {why}." for name, why in needs.items() if not getattr(settings, name)]
    ):
        raise CommandError("\n".join([f"{count} workers need services to share.", *missing]))


class Workers:
    def __init__(self, listener: socket.socket, host: str) -> None:
        self._listener, self._host = listener, host
        self._processes: list[BaseProcess] = []
        self._is_stopping = False

    def run(self, count: int, greeting: str) -> bool:
        """Return whether all of them started."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        try:
            if not all(map(_has_started, [self._spawn() for _ in range(count)])):
                return self._is_stopping
            print(greeting, flush=True)
            self._replace_the_dead()
            return True
        finally:
            for process in self._processes:
                process.terminate()
            for process in self._processes:
                process.join()

    def _stop(self, *_signal: object) -> None:
        self._is_stopping = True

    def _spawn(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        hearing, telling = context.Pipe(duplex=False)
        self._processes.append(context.Process(target=_work, args=(self._listener, self._host, telling)))
        self._processes[-1].start()
        telling.close()
        return hearing

    def _replace_the_dead(self) -> None:
        while not self._is_stopping:
            for process in [each for each in self._processes if not each.is_alive()]:
                logger.error("Worker %s ended with status %s, and is being replaced.", process.pid, process.exitcode)
                self._processes.remove(process)
                _has_started(self._spawn())
            wait([process.sentinel for process in self._processes], LOOK_EVERY_SECONDS)


def _has_started(hearing: Connection) -> bool:
    with hearing:
        try:
            return bool(hearing.recv())
        except EOFError:
            return False


def _work(listener: socket.socket, host: str, telling: Connection) -> None:
    django.setup()
    threading.Thread(target=_stop_with_the_parent, daemon=True).start()
    serve_on(listener, host, lambda: telling.send(True))


def _stop_with_the_parent() -> None:
    """Otherwise a killed parent would leave its workers holding the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
