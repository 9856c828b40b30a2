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
        if not span:
            return b""
        try:
            answer = self.bucket.Object(self._normalize_name(name)).get(Range=f"bytes={span[0]}-{span[-1]}")
        except ClientError as error:
            match error.response["ResponseMetadata"]["HTTPStatusCode"]:
                case 404:
                    raise FileNotFoundError(name) from error
                case 416:
                    return b""
            raise
        data: bytes = answer["Body"].read()
        return data
