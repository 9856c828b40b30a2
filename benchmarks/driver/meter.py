"""What one action costs the server, and what it does to everybody else meanwhile."""

import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from threading import Event

from benchmarks.driver.stage import Stage
from benchmarks.driver.watching import Watched

SAMPLE_SECONDS = 0.01
SECONDS_FOR_A_PATCH = 0.12


@dataclass(frozen=True)
class Cost:
    ms: float
    cpu_ms: float
    memory_bytes: int
    """The peak, above what the server held before."""
    stored_bytes: int
    pause_ms: float
    """The longest time between two patches of the bystander's reply."""
    locked_ms: float
    """The longest time for which nobody else could write to the database."""


@dataclass(frozen=True)
class Meter:
    stage: Stage
    bystander: Watched

    def cost_of(self, action: Callable[[], object]) -> Cost:
        stored, memory, cpu = self._stored_bytes(), self.stage.resident_bytes(), self.stage.cpu_seconds()
        first_push, is_over = len(self.bystander.pushes) - 1, Event()
        with ThreadPoolExecutor() as pool:
            peak, locked = pool.submit(self._peak_bytes, is_over), pool.submit(self._locked_seconds, is_over)
            try:
                started = time.perf_counter()
                action()
                seconds, cpu = time.perf_counter() - started, self.stage.cpu_seconds() - cpu
                time.sleep(SECONDS_FOR_A_PATCH)
            finally:
                is_over.set()
        if self.bystander.status != "running":
            raise RuntimeError(f"The bystander's reply is {self.bystander.status}.")
        arrivals = [at for at, _push in self.bystander.pushes[first_push:]] + [time.time()]
        pause = max(later - earlier for earlier, later in pairwise(arrivals))
        grown, stored = max(peak.result() - memory, 0), max(self._stored_bytes() - stored, 0)
        return Cost(seconds * 1000, cpu * 1000, grown, stored, pause * 1000, locked.result() * 1000)

    def _stored_bytes(self) -> int:
        files = (self.stage.server.data_dir / "files").rglob("*")
        return self.stage.stored_bytes() + sum(file.stat().st_size for file in files if file.is_file())

    def _peak_bytes(self, is_over: Event) -> int:
        peak = 0
        while not is_over.wait(2 * SAMPLE_SECONDS):
            peak = max(peak, self.stage.resident_bytes())
        return peak

    def _locked_seconds(self, is_over: Event) -> float:
        longest, free_at = 0.0, time.perf_counter()
        with closing(sqlite3.connect(self.stage.server.data_dir / "playground.sqlite3", timeout=0)) as database:
            while not is_over.wait(SAMPLE_SECONDS):
                try:
                    database.executescript("BEGIN IMMEDIATE; ROLLBACK")
                    free_at = time.perf_counter()
                except sqlite3.OperationalError:
                    longest = max(longest, time.perf_counter() - free_at)
        return longest
