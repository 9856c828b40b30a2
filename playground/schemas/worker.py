"""Runs validation in other processes, under a deadline.

Every request first gets a short turn in one resident process. The few that outlast it start again in a second
process with the full deadline, so a slow schema delays other people's verdicts by the short turn only.

These are plain subprocesses because `multiprocessing` imports the server's main module, and so Django, in each child.
"""

import contextlib
import json
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from playground.core import limits
from playground.gemini.json_types import JsonObject

_SHORT_TURN_SECONDS = 0.25
_LONGEST_WAIT_SECONDS = 2 * limits.SCHEMA_CHECK_SECONDS


class _Worker:
    """One process, started on demand, and the one thread that talks to it."""

    def __init__(self) -> None:
        self.thread = ThreadPoolExecutor(1, thread_name_prefix="schema-worker")
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [sys.executable, "-m", "playground.schemas.worker_main"],
                cwd=Path(__file__).parents[2],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl+C in the server's terminal is not meant for it.
                start_new_session=True,
            )
        return self._process

    def ask(self, request: str, seconds: float) -> JsonObject | None:
        with contextlib.suppress(OSError, ValueError):
            process = self.start()
            assert process.stdin and process.stdout  # noqa: PT018
            process.stdin.write(f"[{seconds},{request}]\n".encode())
            process.stdin.flush()
            return dict(json.loads(process.stdout.readline()))
        self.close()
        return None

    def kill(self) -> None:
        if process := self._process:
            process.kill()

    def close(self) -> None:
        self.kill()
        if process := self._process:
            self._process = None
            process.communicate()


_resident = _Worker()
_patient = _Worker()
_stopped_at = 0.0


def submit(arguments: JsonObject) -> Future[JsonObject | None]:
    """Call `validation.examine` or `examine_schemas`, whichever takes these arguments. None means it took too long."""
    result: Future[JsonObject | None] = Future()
    request, submitted_at = json.dumps(arguments), time.monotonic()

    def take_short_turn() -> None:
        if not result.set_running_or_notify_cancel():
            return
        if (answer := _resident.ask(request, _SHORT_TURN_SECONDS)) is not None:
            result.set_result(answer)
        else:
            _patient.thread.submit(take_long_turn)

    def take_long_turn() -> None:
        wanted = submitted_at > max(_stopped_at, time.monotonic() - _LONGEST_WAIT_SECONDS)
        answer = _patient.ask(request, limits.SCHEMA_CHECK_SECONDS) if wanted else None
        _patient.close()
        result.set_result(answer)

    _resident.thread.submit(take_short_turn)
    return result


def warm_worker() -> None:
    """Start the resident process in the background, so that it is ready when a reply ends."""
    _resident.thread.submit(_resident.start)


def stop_worker() -> None:
    """End both processes. A later request starts them again."""
    global _stopped_at
    _stopped_at = time.monotonic()
    for worker in (_resident, _patient):
        worker.kill()
        worker.thread.submit(worker.close).result()
