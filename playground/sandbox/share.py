"""Where several sandboxes keep their state in common, so that any of them can answer any request."""

from typing import Protocol


class Share(Protocol):
    """Items by kind and name. Every call may block."""

    def read(self, kind: str, name: str) -> bytes | None: ...

    def read_all(self, kind: str) -> dict[str, bytes]:
        """The oldest first."""

    def count(self, kind: str) -> int: ...

    def add(self, kind: str, name: str, content: bytes) -> None:
        """Unless it is there already. It then belongs to this sandbox."""

    def replace(self, kind: str, name: str, content: bytes) -> None:
        """Unless it has been removed."""

    def remove(self, kind: str, name: str) -> None: ...

    def trim(self, kind: str, count: int, size: int, seconds: float) -> None:
        """Remove the oldest items until the rest are within all three bounds."""

    def is_ours(self, kind: str, name: str) -> bool: ...

    def adopt(self, kind: str) -> dict[str, bytes]:
        """Take over the items of sandboxes that are gone. No two sandboxes get the same one."""
