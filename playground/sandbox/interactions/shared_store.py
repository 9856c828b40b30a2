import asyncio

from playground.sandbox.errors import Refusal
from playground.sandbox.interactions.record import Record
from playground.sandbox.interactions.store import MAX_BYTES, MAX_RECORDS, RETENTION_SECONDS, Store
from playground.sandbox.share import Share

KIND = "Interaction"


class SharedStore(Store):
    """The share is the truth, so each request reads it."""

    def __init__(self, share: Share) -> None:
        super().__init__(None)
        self._share = share

    async def count(self) -> int:
        return await asyncio.to_thread(self._share.count, KIND)

    async def find(self, interaction_id: str) -> Record:
        if record := await self._current(interaction_id):
            return record
        raise Refusal("Requested entity was not found.", 404)

    async def catch_up(self) -> None:
        """End the open streams of what was cancelled or deleted through another sandbox."""
        for record in list(self._in_use.values()):
            if record.background and not record.ended and await self._current(record.id) is None:
                record.cancel()
        await asyncio.to_thread(self._share.trim, KIND, MAX_RECORDS, MAX_BYTES, RETENTION_SECONDS)

    async def _current(self, interaction_id: str) -> Record | None:
        async with self._lock:
            stored = await asyncio.to_thread(self._read, interaction_id)
        if stored is None:
            return None
        record = self._in_use.setdefault(interaction_id, stored)
        if stored.outcome.get("status") == "cancelled" and stored.ends is not None:
            record.end(stored.ends, stored.outcome)
            record.cancelled.set()
        return record

    def _read(self, interaction_id: str) -> Record | None:
        stored = self._share.read(KIND, interaction_id)
        return Record.load(stored) if stored else None

    def _write(self, record: Record) -> None:
        self._share.add(KIND, record.id, record.dump())

    def _rewrite(self, record: Record) -> None:
        self._share.replace(KIND, record.id, record.dump())

    def _remove(self, interaction_id: str) -> None:
        self._share.remove(KIND, interaction_id)
