import asyncio
import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from playground.sandbox.share import Share
from playground.sandbox.webhooks.shelf import Shelf

T = TypeVar("T")


class SharedShelf(Shelf[T]):
    """`items` holds what this sandbox has put, adopted or last refreshed."""

    def __init__(self, kind: Callable[..., T], share: Share) -> None:
        super().__init__(kind, None)
        self._share, self._name = share, kind.__name__

    async def refresh(self) -> None:
        async with self._lock:
            self.items = self._loaded(await asyncio.to_thread(self._share.read_all, self._name))

    async def adopt(self) -> dict[str, T]:
        adopted = self._loaded(await asyncio.to_thread(self._share.adopt, self._name))
        self.items |= adopted
        return adopted

    async def is_ours(self, item_id: str) -> bool:
        return await asyncio.to_thread(self._share.is_ours, self._name, item_id)

    async def put(self, item_id: str, item: T) -> None:
        write = self._share.replace if item_id in self.items else self._share.add
        self.items[item_id] = item
        await asyncio.shield(self._change(write, item_id, json.dumps(vars(item)).encode()))

    async def remove(self, item_id: str) -> None:
        self.items.pop(item_id, None)
        await asyncio.shield(self._change(self._share.remove, item_id))

    async def _change(self, write: Callable[..., None], *arguments: object) -> None:
        async with self._lock:
            await asyncio.to_thread(write, self._name, *arguments)

    def _loaded(self, stored: dict[str, bytes]) -> dict[str, T]:
        return {item_id: self._kind(**json.loads(content)) for item_id, content in stored.items()}


def shelf_for(kind: Callable[..., T], place: Path | Share | None, subfolder: str) -> Shelf[T]:
    if place is None or isinstance(place, Path):
        return Shelf(kind, place and place / subfolder)
    return SharedShelf(kind, place)
