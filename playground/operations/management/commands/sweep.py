from typing import Any

from django.core.management import BaseCommand, CommandParser

from playground.operations.deleting.sweeping import sweep


class Command(BaseCommand):
    help = "Remove the uploads, threads and stored files that nothing refers to. The server does this by itself too."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only count")
        parser.add_argument("--force", action="store_true", help="also the files that the database does not know")

    def handle(self, *args: Any, dry_run: bool, force: bool, **options: Any) -> None:
        swept = sweep(dry_run=dry_run, force=force)
        self.stdout.write(
            f"{'Would remove' if dry_run else 'Removed'}: {swept.threads:,} threads, {swept.uploads:,} uploads "
            f"and {swept.files:,} other stored files."
        )
        if swept.doubted_files:
            self.stderr.write(
                f"{swept.doubted_files:,} stored files are unknown to this database, and were left alone. "
                "If they are not another database's, use --force."
            )
