from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from playground.operations.backups.making import back_up


class Command(BaseCommand):
    help = "Write the database, the files and the keys to one archive. The server may be running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="the zip to write. An earlier backup of that name is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            manifest = back_up(file)
        except OSError as error:
            raise CommandError(f"{file} was not written: {error.strerror or error}.") from error
        self.stdout.write(f"Backed up {manifest} to {file}. Keep it as private as the server.")
        if manifest.missing_files:
            raise CommandError(f"The backup lacks {manifest.missing_files:,} files that the storage did not have.")
