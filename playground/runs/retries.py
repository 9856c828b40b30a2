import random
import time
from dataclasses import dataclass

from playground.gemini.errors import Failure

RETRIES = 3
LONGEST_WAIT_SECONDS = 90


@dataclass(frozen=True)
class Wait:
    """A pause before a request is sent again."""

    failure: Failure
    retry: int
    until: float
    retries = RETRIES

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.until - time.monotonic())


def wait_before(retry: int, failure: Failure) -> Wait | None:
    """The pause before the given retry, counted from 1, or None if the failure stands."""
    if not failure.is_transient or retry > RETRIES:
        return None
    # The jitter keeps runs that were refused together from coming back together.
    seconds = 2 ** (retry - 1) * random.uniform(1, 1.25) if failure.retry_after is None else failure.retry_after
    return Wait(failure, retry, time.monotonic() + seconds) if seconds <= LONGEST_WAIT_SECONDS else None
