import json

from playground.sandbox.files.store import LIFETIME_SECONDS, MAX_FILES, File, FileStore
from playground.sandbox.share import Share

KIND = "File"
MAX_BYTES = 64 * 1024 * 1024


class SharedFileStore(FileStore):
    """An upload stays with the sandbox that began it. The finished file is known to all."""

    def __init__(self, share: Share) -> None:
        super().__init__()
        self._share = share

    def _keep(self, file: File) -> None:
        self._share.add(KIND, file.id, json.dumps(vars(file)).encode())
        self._share.trim(KIND, MAX_FILES, MAX_BYTES, LIFETIME_SECONDS)

    def _find(self, file_id: str) -> File | None:
        stored = self._share.read(KIND, file_id)
        return File(**json.loads(stored)) if stored else None

    def _all(self) -> list[File]:
        return [File(**json.loads(stored)) for stored in self._share.read_all(KIND).values()]

    def _forget(self, file_id: str) -> None:
        self._share.remove(KIND, file_id)
