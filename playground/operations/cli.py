import gc
import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

# Imports make objects that stay, and runs keep every event until they end. At Python's default, collections walk them
# often enough to slow the start and to stall all streams.
OBJECTS_PER_COLLECTION = 50_000


def main(argv: list[str] | None = None) -> None:
    """Both `manage.py` and the installed `gemini-playground` command."""
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "playground.settings")
    try:
        # Left to Django, a fault in the settings is reported as an unknown command.
        __import__(os.environ["DJANGO_SETTINGS_MODULE"])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(argv)
