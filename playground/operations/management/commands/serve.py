from contextlib import ExitStack
from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from playground.accounts import setup
from playground.operations.backups.upgrading import safeguarded
from playground.operations.beside_others import check_redis, in_agreement, one_start_at_a_time
from playground.operations.claims import listen, serving_lock
from playground.operations.server import local_url, serve_on
from playground.operations.static_files import collect_if_changed
from playground.operations.workers import Workers, check_workers

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


class Command(BaseCommand):
    help = "Prepare the data folder, then serve the playground."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=DEFAULT_HOST, help="0.0.0.0 lets others in (default: %(default)s)")
        parser.add_argument("--port", default=DEFAULT_PORT, type=int, help="(default: %(default)s)")
        parser.add_argument("--workers", default=1, type=int, help="processes; several need PostgreSQL and Redis")

    def handle(self, *args: Any, host: str, port: int, workers: int, **options: Any) -> None:
        host = host.strip("[]")
        check_workers(workers)
        check_redis()
        with listen(host, port) as listener, serving_lock(), ExitStack() as while_serving:
            with one_start_at_a_time():
                self._migrate_if_needed()
                while_serving.enter_context(in_agreement())
                collect_if_changed()
            greeting = _greeting(settings.PUBLIC_URL or local_url(host, listener.getsockname()[1]))
            if workers > 1:
                connection.close()
                has_started = Workers(listener, host).run(workers, greeting)
            else:
                has_started = serve_on(listener, host, partial(print, greeting, flush=True))
        if not has_started:
            raise CommandError("The server could not start. The cause is logged above.")

    def _migrate_if_needed(self) -> None:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            self.stdout.write("Preparing the database...")
            with safeguarded() as copy:
                if copy:
                    self.stdout.write(f"A copy of it as it was is in {copy}.")
                call_command("migrate", interactive=False, verbosity=0)


def _greeting(url: str) -> str:
    lines = [f"Gemini Playground is running at {url}/ (Ctrl+C stops it)."]
    if setup.is_needed():
        lines += ["", "Create the first administrator with this one-time link:", f"  {url}{setup.link_path()}", ""]
    return "\n".join(lines)
