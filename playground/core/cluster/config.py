"""Turning the addresses of the shared services into Django's settings."""

from importlib.util import find_spec
from typing import Any

import environ
from cryptography.fernet import Fernet
from django.core.exceptions import ImproperlyConfigured
from yarl import URL

SHORTEST_SECRET_KEY = 32
DATABASE_WAIT_SECONDS = 10
RECONNECT_SECONDS = 3
IDLE_TRANSACTION_SECONDS = 120


def postgresql(address: str, connections: int) -> dict[str, Any]:
    if not address.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must look like postgresql://user:password@host:5432/database.")
    _need("psycopg_pool", "DATABASE_URL")
    database: dict[str, Any] = environ.Env.db_url_config(address, engine="playground.core.cluster.postgresql")
    pool = {"min_size": 2, "max_size": connections, "timeout": DATABASE_WAIT_SECONDS}
    # The pool doubles its pause between attempts until it gives up, and starts afresh with the next request.
    pool["reconnect_timeout"] = RECONNECT_SECONDS
    defaults: dict[str, Any] = {
        "connect_timeout": DATABASE_WAIT_SECONDS,
        "tcp_user_timeout": 3000 * DATABASE_WAIT_SECONDS,
    }
    # A frozen process must not keep the rows that it has locked from the one that takes over.
    defaults |= {"options": f"-c idle_in_transaction_session_timeout={IDLE_TRANSACTION_SECONDS}s"}
    return database | {"OPTIONS": defaults | database.get("OPTIONS", {}) | {"pool": pool}}


def redis(address: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The channel layer and the cache."""
    if not address.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured("REDIS_URL must look like redis://host:6379/0.")
    _need("redis", "REDIS_URL")
    return (
        {"BACKEND": "playground.core.cluster.layer.RedisChannelLayer", "CONFIG": {"address": address}},
        {"BACKEND": "playground.core.cluster.cache.SharedPoolCache", "LOCATION": address},
    )


def s3(address: str) -> dict[str, Any]:
    url = URL(address)
    bucket, _, folder = url.path.strip("/").partition("/")
    if url.scheme not in ("http", "https") or not (url.host and bucket) or url.user:
        raise ImproperlyConfigured(
            "PLAYGROUND_S3_URL must be an endpoint and a bucket, such as https://s3.example.com/playground. "
            "The credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    _need("storages", "PLAYGROUND_S3_URL")
    options = {"endpoint_url": str(url.origin()), "bucket_name": bucket, "location": folder}
    return {"BACKEND": "playground.core.cluster.storage.BucketStorage", "OPTIONS": options}


def secret_key(text: str) -> str:
    if 0 < len(key := text.strip()) < SHORTEST_SECRET_KEY:
        raise ImproperlyConfigured(f"PLAYGROUND_SECRET_KEY must have at least {SHORTEST_SECRET_KEY} characters.")
    return key


def encryption_keys(text: str) -> list[str]:
    keys = text.replace(",", " ").split()
    try:
        for key in keys:
            Fernet(key)
    except ValueError:
        raise ImproperlyConfigured(
            "Each of PLAYGROUND_ENCRYPTION_KEYS must be 32 bytes in base64. `openssl rand -base64 32` makes one."
        ) from None
    return keys


def _need(module: str, variable: str) -> None:
    if find_spec(module) is None:
        raise ImproperlyConfigured(
            f"{variable} needs more libraries. Install them with `pip install 'gemini-playground[cluster]'`, "
            "or in a checkout with `pip install -r requirements-cluster.txt`."
        )
