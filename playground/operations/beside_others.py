"""Starting beside other processes that use the same PostgreSQL."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseFault
from django.db import connection
from django.db.models.functions import Now

from playground.core.cluster.agreement import disagreements, own_setup
from playground.core.locks import lock_number
from playground.runs.leases import lease_end
from playground.runs.models import Lease


@contextmanager
def advisory_lock(function: str, name: str) -> Iterator[bool]:
    """Yields whether it was granted. It has its own connection, and so ends with the process."""
    if connection.vendor != "postgresql":
        yield True
        return
    import psycopg

    try:
        session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    except psycopg.OperationalError as error:
        raise CommandError(f"The database in DATABASE_URL cannot be reached: {error}") from None
    try:
        yield session.execute(f"SELECT {function}(%s)", [lock_number(name)]).fetchone() != (False,)
    finally:
        session.close()


@contextmanager
def one_start_at_a_time() -> Iterator[None]:
    with advisory_lock("pg_advisory_lock", "starting"):
        yield


def check_redis() -> None:
    if not settings.REDIS_URL:
        return
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_timeout=5) as client:
            client.ping()
    except redis.RedisError as error:
        raise CommandError(f"The Redis in REDIS_URL cannot be reached: {error}") from None


@contextmanager
def in_agreement() -> Iterator[None]:
    """Enter it inside `one_start_at_a_time`. A first lease speaks for this process until its heartbeat does."""
    if not settings.IS_CLUSTERED:
        yield
        return
    for setup in Lease.objects.filter(expires_at__gt=Now()).values_list("setup", flat=True):
        if found := disagreements(setup):
            wait = f"If the other was killed, wait {settings.LEASE_SECONDS:g} seconds."
            raise CommandError("\n".join(["This process disagrees with another that uses the database.", *found, wait]))
    first = Lease.objects.create(worker=f"starting.{secrets.token_hex(8)}", expires_at=lease_end(), setup=own_setup())
    try:
        yield
    finally:
        with suppress(DatabaseFault):
            first.delete()
