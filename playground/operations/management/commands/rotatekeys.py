import time
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from filelock import FileLock

from playground.core.data_folder import KeyFile, new_key, write_keys
from playground.operations.claims import data_folder_lock
from playground.operations.rotation import move_to_newest_key

# A request that read a secret before the rotation may still use it, or store it again.
SETTLING_MINUTES = 10


class Command(BaseCommand):
    help = "Make a new encryption key, and encrypt every stored secret with it. The server may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--drop-old", action="store_true", help="make no new key, and delete the older ones")

    def handle(self, *args: Any, drop_old: bool, **options: Any) -> None:
        keys = settings.ENCRYPTION_KEYS
        if not isinstance(keys, KeyFile):
            self._move()
            self.stdout.write("Nothing stored needs any but the first key of PLAYGROUND_ENCRYPTION_KEYS now.")
            return
        with FileLock(settings.DATA_DIR / "keys.lock", mode=0o600):
            if drop_old:
                _refuse_if_too_soon(keys.path)
                self._move()
                newest, *older = keys
                write_keys(keys.path, [newest])
                self.stdout.write(f"Old keys dropped: {len(older)}.")
            else:
                write_keys(keys.path, [new_key(), *keys])
                self._move()
                self.stdout.write(f"In {SETTLING_MINUTES} minutes, `rotatekeys --drop-old` can delete the old keys.")

    def _move(self) -> None:
        tally = move_to_newest_key()
        self.stdout.write(f"Secrets encrypted with the newest key: {tally.moved:,}.")
        if tally.unreadable:
            self.stderr.write(f"Secrets that no key here opens, and that were left alone: {tally.unreadable:,}.")


def _refuse_if_too_soon(file: Path) -> None:
    if time.time() - file.stat().st_mtime < SETTLING_MINUTES * 60:
        try:
            with data_folder_lock():
                pass
        except CommandError:
            raise CommandError(
                f"The server may need the old keys for {SETTLING_MINUTES} minutes after a rotation. Wait, or stop it."
            ) from None
