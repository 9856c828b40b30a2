"""One attempt at one delivery."""

import asyncio
import logging
import time
from dataclasses import dataclass, field
from datetime import datetime

from playground.core import limits, outbound
from playground.gemini.endpoint import Endpoint
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.signatures import signed_headers
from playground.gemini.transport import as_upstream_errors
from playground.webhooks.models.outgoing import Attempt, Fault

logger = logging.getLogger(__name__)

_FAULT_OF_KIND = {Kind.CERTIFICATE: Fault.CERTIFICATE, Kind.PRIVATE_ADDRESS: Fault.PRIVATE_ADDRESS}


@dataclass(frozen=True)
class Target:
    url: str
    is_trusted: bool
    secrets: list[str] = field(repr=False)
    is_retired_inbox: bool


@dataclass(frozen=True)
class Claim:
    """A delivery that this process may send until `until`, with all that sending needs from the database."""

    delivery_id: int
    until: datetime
    message_id: str
    body: bytes
    target: Target


async def attempt(claim: Claim) -> Attempt:
    """Return the attempt, not yet saved, however it went."""
    result, started = Attempt(delivery_id=claim.delivery_id), time.monotonic()
    try:
        if claim.target.is_retired_inbox:
            result.fault = Fault.RETIRED_INBOX
        elif claim.target.secrets:
            async with asyncio.timeout(limits.DELIVERY_SECONDS):
                result.status = await _post(claim)
        else:
            result.fault = Fault.NO_SECRET
    except TimeoutError:
        result.fault = Fault.TIMEOUT
    except UpstreamError as error:
        result.fault = _FAULT_OF_KIND.get(error.failure.kind, Fault.UNREACHABLE)
    except Exception:
        logger.exception("Delivery %s could not be sent", claim.delivery_id)
        result.fault = Fault.INTERNAL
    result.duration_ms = round((time.monotonic() - started) * 1000)
    return result


async def _post(claim: Claim) -> int:
    target = claim.target
    headers = signed_headers(target.secrets, claim.message_id, claim.body, int(time.time()))
    # A kept connection may have been closed by the time of the next event, which would count as a failure.
    headers |= {"Content-Type": "application/json", "User-Agent": "gemini-playground", "Connection": "close"}
    client = outbound.client(target.is_trusted)
    # The body is left unread. httpx's timeouts start again with each byte, so the caller sets the deadline.
    with as_upstream_errors(Endpoint(target.url, ""), Kind.UNREACHABLE):
        async with client.stream("POST", target.url, content=claim.body, headers=headers, timeout=None) as response:
            return response.status_code
