from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from botocore.config import Config
from botocore.exceptions import ClientError
from storages.backends.s3 import S3Storage

SPOOLED_BYTES = 1024 * 1024
CONNECTIONS = 32


class BucketStorage(S3Storage):
    def __init__(self, **options: Any) -> None:
        config = Config(
            s3={"addressing_style": "path"},
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard"},
            max_pool_connections=CONNECTIONS,
            # Many compatible servers refuse the trailing checksums that are the default.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        super().__init__(**options, client_config=config, max_memory_size=SPOOLED_BYTES)

    @cached_property
    def connection(self) -> Any:
        """One for all threads: each request has a new thread, and making one takes a tenth of a second of CPU.

        What is used of it is its client, which is thread-safe, and objects that are made afresh for each call.
        """
        return super().connection

    def read_span(self, name: str, span: range) -> bytes:
        """`open` would download the whole object first."""
        with _as_for_a_file(name):
            if span:
                answer = self.bucket.Object(self._normalize_name(name)).get(Range=f"bytes={span[0]}-{span[-1]}")
                return bytes(answer["Body"].read())
        return b""

    def get_modified_time(self, name: str) -> datetime:
        with _as_for_a_file(name):
            modified: datetime = super().get_modified_time(name)
        return modified


@contextmanager
def _as_for_a_file(name: str) -> Iterator[None]:
    """A missing object raises FileNotFoundError, and reading past the end is no error."""
    try:
        yield
    except ClientError as error:
        status = error.response["ResponseMetadata"]["HTTPStatusCode"]
        if status == 404:
            raise FileNotFoundError(name) from error
        if status != 416:
            raise
