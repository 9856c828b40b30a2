"""A registered webhook and its secrets."""

import math
import time
import uuid
from dataclasses import dataclass, field

from playground.gemini.json_types import without_unset
from playground.gemini.signatures import new_secret, truncated
from playground.sandbox.errors import Json
from playground.sandbox.interactions.record import timestamp

ENABLED, DISABLED, FAILED = STATES = ("enabled", "disabled", "disabled_due_to_failed_deliveries")
GRACE_SECONDS = 24 * 60 * 60
MAX_SECRETS = 10


@dataclass
class Webhook:
    uri: str
    subscribed_events: list[str]
    name: str = ""
    state: str = ENABLED
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    created: float = field(default_factory=time.time)
    updated: float = field(default_factory=time.time)
    # When each secret expires, the newest first.
    expiries: dict[str, float] = field(default_factory=lambda: {new_secret(): math.inf}, repr=False)

    @property
    def secrets(self) -> list[str]:
        return [secret for secret, expires in self.expiries.items() if expires > time.time()]

    def change(self, **values: object) -> None:
        vars(self).update(values, updated=time.time())

    def rotate(self, keeps_previous: bool) -> None:
        previous = self.secrets[: MAX_SECRETS - 1] if keeps_previous else []
        kept = {secret: min(self.expiries[secret], time.time() + GRACE_SECONDS) for secret in previous}
        self.change(expiries={new_secret(): math.inf} | kept)

    def describe(self) -> Json:
        return without_unset(
            {name: getattr(self, name) for name in ("id", "name", "uri", "subscribed_events", "state")}
            | {"create_time": timestamp(self.created), "update_time": timestamp(self.updated)}
            | {"signing_secrets": [self._describe_secret(secret) for secret in self.secrets]}
        )

    def _describe_secret(self, secret: str) -> Json:
        expires = self.expiries[secret]
        expiry = {"expire_time": timestamp(expires)} if expires < math.inf else {}
        return {"truncated_secret": truncated(secret)} | expiry
