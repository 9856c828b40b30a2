"""A database's tables as its own migrations left them, which may be older than this code's models."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

Migrations = Collection[tuple[str, str]]
_IDENTITIES = "allauth.socialaccount"


def applied_migrations() -> list[tuple[str, str]]:
    return sorted(MigrationRecorder(connection).applied_migrations())


@contextmanager
def apps_of(migrations: Migrations) -> Iterator[None]:
    """Identities at a provider are kept, even if this command was started without that provider's variables."""
    is_missing = any(app == "socialaccount" for app, _name in migrations) and not apps.is_installed(_IDENTITIES)
    if is_missing:
        apps.set_installed_apps([*settings.INSTALLED_APPS, _IDENTITIES])
    try:
        yield
    finally:
        if is_missing:
            apps.unset_installed_apps()


def tables_after(migrations: Migrations) -> dict[str, type[Model]]:
    loader = MigrationExecutor(connection).loader
    if unknown := sorted(set(migrations) - set(loader.graph.nodes)):
        raise CommandError(f"This data is from a newer version ({'.'.join(unknown[0])}). Use that version.")
    models = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models}


def create_tables(migrations: Migrations) -> None:
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate([], [step for step in whole if (step[0].app_label, step[0].name) in migrations])
