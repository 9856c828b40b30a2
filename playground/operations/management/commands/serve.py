from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from playground.accounts import setup
from playground.operations.claims import data_folder_lock, listen
from playground.operations.server import Server
from playground.operations.static_files import collect_if_changed

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000


class Command(BaseCommand):
    help = "Prepare the data folder, then serve the playground."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default=DEFAULT_HOST, help="0.0.0.0 lets others in (default: %(default)s)")
        parser.add_argument("--port", default=DEFAULT_PORT, type=int, help="(default: %(default)s)")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        host = host.strip("[]")
        with listen(host, port) as listener, data_folder_lock():
            self._migrate_if_needed()
            collect_if_changed()
            # Otherwise the first request would import every view, on the event loop.
            import_module(settings.ROOT_URLCONF)
            settings.HOST_NAMES.append(host)
            settings.LISTENING_URL = _local_url(*listener.getsockname()[:2])
            server = Server(_greeting(settings.PUBLIC_URL or _local_url(host, listener.getsockname()[1])))
            connection.close()
            server.run([listener])
        if not server.started:
            raise CommandError("The server could not start. The cause is logged above.")

    def _migrate_if_needed(self) -> None:
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            self.stdout.write("Preparing the database...")
            call_command("migrate", interactive=False, verbosity=0)


def _local_url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _greeting(url: str) -> str:
    lines = [f"Gemini Playground is running at {url}/ (Ctrl+C stops it)."]
    if setup.is_needed():
        lines += ["", "Create the first administrator with this one-time link:", f"  {url}{setup.link_path()}", ""]
    return "\n".join(lines)
