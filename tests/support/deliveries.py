"""Deliveries as a sender makes them, and an inbox to take them."""

import base64
import json
import re
import uuid
from datetime import UTC, datetime, timedelta

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from standardwebhooks.webhooks import Webhook as Standard

from tests.support.workbench import text_of


def event(subject="v1_a", kind="interaction.completed", **data):
    return json.dumps({"type": kind, "data": {"id": subject, **data}}).encode()


def signed(signer, body, message_id=None, age=0):
    """`v1` by the `standardwebhooks` package for a secret, `v1a` for a private key."""
    message_id, at = message_id or f"msg_{uuid.uuid4()}", datetime.now(UTC) - timedelta(seconds=age)
    seconds = int(at.timestamp())
    if isinstance(signer, Ed25519PrivateKey):
        signature = "v1a," + base64.b64encode(signer.sign(f"{message_id}.{seconds}.".encode() + body)).decode()
    else:
        signature = Standard(signer).sign(message_id, at, body)
    return {"webhook-id": message_id, "webhook-timestamp": str(seconds), "webhook-signature": signature}


def key_set(*keys):
    points = [base64.urlsafe_b64encode(key.public_key().public_bytes_raw()).decode().rstrip("=") for key in keys]
    return {"keys": [{"kty": "OKP", "crv": "Ed25519", "x": point} for point in points]}


class ServedInbox:
    """A user's inbox on a real server, and a webhook of theirs whose secret the sender knows."""

    def __init__(self, server, username):
        self.sender = server.client()
        with server.signed_in(username) as http:
            self.url = re.search(r'id="inbox-address" value="(.*?)"', http.get("/webhooks/inbox/").text)[1]
            form = {"name": "Mine", "uri": self.url, "events": "interaction.requires_action", "deliverer": "local"}
            shown = http.post("/webhooks/new/", data=form, follow_redirects=True).text
        self.secret = re.search(r"whsec_[A-Za-z0-9+/]{43}=?", text_of(shown))[0]

    def deliver(self, body, signer=None, **options):
        return self.sender.post(self.url, content=body, headers=signed(signer or self.secret, body, **options))
