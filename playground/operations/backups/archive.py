"""A backup is a zip: `manifest.json`, `keys/`, `tables/NAME.jsonl` and `files/`."""

import hashlib
import json
import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

from django.core.management import CommandError

FORMAT = "gemini-playground backup 1"
MANIFEST = "manifest.json"
SECRET_KEY, ENCRYPTION_KEYS = "keys/secret-key", "keys/encryption-keys"
FILES = "files/"
_FILE = re.compile(rf"{FILES}[0-9a-f]{{2}}/(?P<digest>[0-9a-f]{{64}})(?P<thumbnail>\.thumbnail\.webp)?")


@dataclass
class Manifest:
    made_at: str
    migrations: list[tuple[str, str]]
    rows: dict[str, int]
    last_ids: dict[str, int]
    files: int = 0
    missing_files: int = 0
    format: str = FORMAT

    def __str__(self) -> str:
        return f"{sum(self.rows.values()):,} rows, {self.files:,} files and the keys"


def table_entry(table: str) -> str:
    return f"tables/{table}.jsonl"


def stored_paths(archive: ZipFile) -> list[str]:
    return [name.removeprefix(FILES) for name in archive.namelist() if _FILE.fullmatch(name)]


def is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return {MANIFEST, SECRET_KEY, ENCRYPTION_KEYS} <= set(archive.namelist())


def verified(path: Path) -> Manifest:
    """Reads every byte. The zip's checksums cover all entries, and a file's name is its SHA-256."""
    try:
        path.open("rb").close()
        if not is_backup(path):
            raise CommandError(f"{path} is not a backup of the playground, or it was cut short.")
        with ZipFile(path) as archive:
            stated = json.loads(archive.read(MANIFEST))
            if stated["format"] != FORMAT:
                raise CommandError(f"{path} is from a newer version. Use that version.")
            manifest = Manifest(**stated | {"migrations": [tuple(each) for each in stated["migrations"]]})
            _check_entries(archive, manifest)
    except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise CommandError(f"{path} is damaged ({error}). Use another copy.") from error
    return manifest


def _check_entries(archive: ZipFile, manifest: Manifest) -> None:
    for name in (SECRET_KEY, ENCRYPTION_KEYS):
        if not archive.read(name).split():
            raise BadZipFile(f"{name} is empty")
    for table, count in manifest.rows.items():
        with archive.open(table_entry(table)) as lines:
            if sum(1 for _line in lines) != count + 1:
                raise BadZipFile(f"{table} lacks rows")
    files = list(filter(None, map(_FILE.fullmatch, archive.namelist())))
    if len(files) != manifest.files:
        raise BadZipFile("it lacks files")
    for file in files:
        with archive.open(file[0]) as content:
            digest = hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
        if not file["thumbnail"] and digest != file["digest"]:
            raise BadZipFile(f"{file[0]} has other contents")
