from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from playground.operations.backups.archive import verified
from playground.operations.backups.restoring import restore


class Command(BaseCommand):
    help = "Fill an empty server from a backup, whichever database and storage either has."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="what `backup` wrote")
        parser.add_argument("--check", action="store_true", help="only verify the backup")

    def handle(self, *args: Any, file: Path, check: bool, **options: Any) -> None:
        try:
            manifest = verified(file) if check else restore(file)
        except OSError as error:
            raise CommandError(f"Nothing was restored: {error}.") from error
        self.stdout.write(f"{'Verified' if check else 'Restored'} {manifest}, as of {manifest.made_at}.")
        if manifest.missing_files:
            self.stderr.write(f"{manifest.missing_files:,} files were already missing when the backup was made.")
