import logging
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from watchfiles import run_process

from playground.operations.claims import listen, serving_lock
from playground.operations.cli import main
from playground.operations.management.commands.serve import DEFAULT_HOST, DEFAULT_PORT


class Command(BaseCommand):
    help = "Run `serve`, and restart it when the code, a template or a static file changes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("addrport", nargs="?", default=str(DEFAULT_PORT), help="a port, or address:port")
        parser.add_argument("--noreload", action="store_true", help="do not restart on changes")

    def handle(self, *args: Any, addrport: str, noreload: bool, **options: Any) -> None:
        host, port = _split(addrport)
        serve = ["serve", f"--host={host}", f"--port={port}"]
        if noreload:
            call_command(*serve)
            return
        # The reloader outlives a child that fails, so what no edit can mend is found here.
        with listen(host, port), serving_lock():
            pass
        watched = [settings.PACKAGE_DIR, settings.ROOT_DIR / "templates", settings.ROOT_DIR / "static"]
        # It would report Ctrl+C as a warning.
        logging.getLogger("watchfiles").setLevel(logging.ERROR)
        run_process(*watched, target=main, args=(["manage.py", *serve],))


def _split(addrport: str) -> tuple[str, int]:
    host, _, port = addrport.rpartition(":")
    if not port.isdecimal():
        raise CommandError(f"{addrport} is neither a port nor address:port. Try 8000 or 0.0.0.0:8000.")
    # Django users write 0:8000 for every address.
    return {"": DEFAULT_HOST, "0": "0.0.0.0"}.get(host, host.strip("[]")), int(port)
