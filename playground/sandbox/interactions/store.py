"""Where interactions are kept: in a folder, one file each, or else in memory. The oldest make room for new ones."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

from playground.sandbox.drafts import write_whole
from playground.sandbox.errors import Refusal
from playground.sandbox.interactions.record import Record

MAX_RECORDS = 2_000
MAX_BYTES = 256 * 1024 * 1024
# As on Google's free tier.
RETENTION_SECONDS = 24 * 60 * 60

T = TypeVar("T")


class Entry(NamedTuple):
    saved: float
    size: int
    # The record itself, when there is no folder.
    stored: bytes = b""


class Store:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._entries: OrderedDict[str, Entry] = OrderedDict()
        # Requests that overlap share one object, so that a cancel reaches the open streams.
        self._in_use: WeakValueDictionary[str, Record] = WeakValueDictionary()
        self._lock = asyncio.Lock()

    async def count(self) -> int:
        return len(self._entries)

    async def open(self) -> None:
        if self._folder:
            await asyncio.to_thread(self._scan, self._folder)

    async def catch_up(self) -> None:
        """Nothing else changes this store."""

    async def find(self, interaction_id: str) -> Record:
        async with self._lock:
            entry = self._entries.get(interaction_id)
            if entry and not _expired(entry):
                record = self._in_use.get(interaction_id) or await asyncio.to_thread(self._read, interaction_id)
                if record:
                    return self._in_use.setdefault(interaction_id, record)
        raise Refusal("Requested entity was not found.", 404)

    async def add(self, record: Record) -> None:
        self._in_use[record.id] = record
        await self._change(self._write, record)

    async def update(self, record: Record) -> None:
        await self._change(self._rewrite, record)

    async def delete(self, record: Record) -> None:
        await self._change(self._remove, record.id)

    async def _change(self, work: Callable[[T], None], argument: T) -> None:
        """One change at a time, and each to its end even if its client leaves."""

        async def locked() -> None:
            async with self._lock:
                await asyncio.to_thread(work, argument)

        await asyncio.shield(locked())

    def _scan(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for draft in folder.glob("v1_*.new"):
            draft.unlink()
        found = {file.stem: Entry(file.stat().st_mtime, file.stat().st_size) for file in folder.glob("v1_*.json")}
        self._entries = OrderedDict(sorted(found.items(), key=lambda item: item[1].saved))
        self._make_room()

    def _read(self, interaction_id: str) -> Record | None:
        file = self._file(interaction_id)
        try:
            return Record.load(file.read_bytes() if file else self._entries[interaction_id].stored)
        except (OSError, ValueError, TypeError, KeyError):
            # A file that was removed or damaged counts as an expired interaction.
            return None

    def _rewrite(self, record: Record) -> None:
        if record.id in self._entries:
            self._write(record)

    def _write(self, record: Record) -> None:
        stored = record.dump()
        if file := self._file(record.id):
            write_whole(file, stored)
        self._entries[record.id] = Entry(time.time(), len(stored), b"" if file else stored)
        self._entries.move_to_end(record.id)
        self._make_room()

    def _make_room(self) -> None:
        size = sum(entry.size for entry in self._entries.values())
        for interaction_id, entry in list(self._entries.items()):
            if size <= MAX_BYTES and len(self._entries) <= MAX_RECORDS and not _expired(entry):
                break
            size -= entry.size
            self._remove(interaction_id)

    def _remove(self, interaction_id: str) -> None:
        self._entries.pop(interaction_id, None)
        if file := self._file(interaction_id):
            file.unlink(missing_ok=True)

    def _file(self, interaction_id: str) -> Path | None:
        return self._folder / f"{interaction_id}.json" if self._folder else None


def _expired(entry: Entry) -> bool:
    return time.time() - entry.saved > RETENTION_SECONDS
