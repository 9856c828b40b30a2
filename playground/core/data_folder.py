"""The folder that holds all that is stored, and the keys that are generated into it."""

import os
import secrets
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

SECRET_KEY_BYTES = 48


class KeyFile:
    """Keys, one a line. They are read at each use, so a running server follows a rotation."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __iter__(self) -> Iterator[str]:
        return iter(self.path.read_text(encoding="utf-8-sig").split())


class DataFolder:
    """Opens the folder, first making whatever is missing, all for its owner only."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.database = self.path / "playground.sqlite3"
        self.files = self.path / "files"
        self.static = self.path / "static"
        try:
            self._make()
            self.secret_key = next(iter(self._keys("secret-key", partial(secrets.token_urlsafe, SECRET_KEY_BYTES))))
            self.encryption_keys = self._keys("encryption-keys", new_key)
        except OSError as error:
            raise ImproperlyConfigured(
                f"The data folder {self.path} cannot be used ({error.strerror}). "
                "Set PLAYGROUND_DATA_DIR to a folder that you can write to."
            ) from error

    def _make(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A folder that already holds other things, or is someone else's, keeps its permissions.
        if not any(self.path.iterdir()) and self.path.stat().st_mode & 0o077 and _is_ours(self.path):
            self.path.chmod(0o700)
        self.files.mkdir(mode=0o700, exist_ok=True)
        if not self.database.exists():
            # SQLite gives its log files the permissions of this one.
            self.database.touch(mode=0o600)

    def _keys(self, name: str, generate: Callable[[], str]) -> KeyFile:
        file = self.path / name
        if not file.exists():
            with FileLock(self.path / "keys.lock", mode=0o600):
                if not file.exists():
                    write_keys(file, [generate()])
        keys = KeyFile(file)
        if not any(keys):
            raise ImproperlyConfigured(f"{file} is empty. Restore it from a backup, or delete it to get a new key.")
        return keys


def _is_ours(path: Path) -> bool:
    return os.name == "posix" and path.stat().st_uid == os.getuid()


def new_key() -> str:
    """In Fernet's format."""
    return urlsafe_b64encode(secrets.token_bytes(32)).decode()


def write_keys(file: Path, keys: Iterable[str]) -> None:
    """They appear under the file's name only once they are whole and on disk."""
    draft = file.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("wb") as stream:
        stream.write("".join(f"{key}\n" for key in keys).encode())
        stream.flush()
        os.fsync(stream.fileno())
    if os.name == "posix" and os.getuid() == 0 and file.exists():
        # After `sudo`, the server must still be able to read them.
        os.chown(draft, file.stat().st_uid, file.stat().st_gid)
    draft.replace(file)
    if os.name == "posix":
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
