"""Small records by id, held in memory and, with a folder, in one file each."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from playground.sandbox.drafts import write_whole

T = TypeVar("T")


class Shelf(Generic[T]):
    """`kind` is a dataclass of JSON values. A change shows in `items` at once, and is on disk when it returns."""

    def __init__(self, kind: Callable[..., T], folder: Path | None) -> None:
        self.items: dict[str, T] = {}
        self._kind, self._folder = kind, folder
        self._lock = asyncio.Lock()

    async def open(self) -> None:
        if self._folder:
            self.items = await asyncio.to_thread(self._scan, self._folder)

    async def refresh(self) -> None:
        """Nothing else changes this shelf."""

    async def adopt(self) -> dict[str, T]:
        return {}

    async def is_ours(self, item_id: str) -> bool:
        return item_id in self.items

    async def put(self, item_id: str, item: T) -> None:
        self.items[item_id] = item
        await asyncio.shield(self._save(item_id))

    async def remove(self, item_id: str) -> None:
        if self.items.pop(item_id, None):
            await asyncio.shield(self._save(item_id))

    async def settle(self) -> None:
        """Wait for the writes that were left to finish by themselves."""
        async with self._lock:
            pass

    async def _save(self, item_id: str) -> None:
        if self._folder:
            file = self._folder / f"{item_id}.json"
            async with self._lock:
                if item := self.items.get(item_id):
                    await asyncio.to_thread(write_whole, file, json.dumps(vars(item)).encode())
                else:
                    await asyncio.to_thread(file.unlink, missing_ok=True)

    def _scan(self, folder: Path) -> dict[str, T]:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for draft in folder.glob("*.new"):
            draft.unlink()
        items = {}
        for file in sorted(folder.glob("*.json"), key=lambda file: file.stat().st_mtime):
            # A damaged file counts as a removed one.
            with suppress(ValueError, TypeError):
                items[file.stem] = self._kind(**json.loads(file.read_bytes()))
        return items
