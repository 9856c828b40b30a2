import base64
import json
import time
from datetime import UTC, datetime, timedelta, timezone

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from hypothesis import given, settings
from hypothesis import strategies as st
from standardwebhooks import Webhook

from playground.gemini import signatures
from playground.gemini.signatures import ID, SIGNATURE, TIMESTAMP, header_fault, matches_key, matches_secret

SECRET = "whsec_" + base64.b64encode(bytes(range(32))).decode()
BODY = b'{"type":"interaction.completed","data":{"id":"v1_demo"}}'
NOW = 1798761600
ENTRY = "v1,S8Vv4KOMaF+l0vGJPo/FU9zoU5cehL9dlm3CL+iYcrs="
HEADERS = {"webhook-id": "msg_demo", "webhook-timestamp": str(NOW), "webhook-signature": ENTRY}
KEY = Ed25519PrivateKey.from_private_bytes(bytes(32))
PUBLIC = KEY.public_key().public_bytes_raw()
KEY_ENTRY = "v1a," + base64.b64encode(KEY.sign(b"msg_demo.1798761600." + BODY)).decode()


@pytest.mark.parametrize("secret", [SECRET, SECRET.rstrip("="), SECRET.removeprefix("whsec_")])
def test_a_known_delivery_has_its_known_signature(secret):
    assert signatures.signed_headers([secret], "msg_demo", BODY, NOW) == HEADERS
    assert matches_secret(secret, HEADERS, BODY)


def test_the_library_verifies_ours_with_either_secret_and_we_verify_its():
    secrets, now = [signatures.new_secret(), signatures.new_secret()], datetime.now(UTC)
    ours = signatures.signed_headers(secrets, "msg_1", BODY, int(now.timestamp()))
    theirs = ours | {SIGNATURE: Webhook(secrets[0]).sign("msg_1", now, BODY)}

    assert [Webhook(secret).verify(BODY, ours) for secret in secrets] == [json.loads(BODY)] * 2
    assert [matches_secret(secret, theirs, BODY) for secret in secrets] == [True, False]
    assert header_fault(theirs, time.time()) is None


def test_a_key_signs_the_same_bytes_as_a_secret():
    assert signatures.key_signed_headers(KEY, "msg_demo", BODY, NOW) == HEADERS | {SIGNATURE: KEY_ENTRY}


def test_one_good_entry_among_several_is_enough():
    headers = HEADERS | {SIGNATURE: f"v1,AAAA v1a,! junk  v2,é {KEY_ENTRY} {ENTRY}"}

    assert matches_secret(SECRET, headers, BODY)
    assert matches_key(PUBLIC, headers, BODY)
    assert signatures.schemes(headers) == {"v1", "v1a"}


@pytest.mark.parametrize(
    ("change", "body"),
    [
        ({}, BODY + b" "),
        ({ID: "msg_other"}, BODY),
        ({TIMESTAMP: str(NOW + 1)}, BODY),
        ({SIGNATURE: f"{ENTRY.replace('v1,', 'v1a,')} {KEY_ENTRY.replace('v1a,', 'v1,')}"}, BODY),
    ],
)
def test_any_change_breaks_both_signatures(change, body):
    headers = HEADERS | {SIGNATURE: f"{ENTRY} {KEY_ENTRY}"} | change

    assert not matches_secret(SECRET, headers, body)
    assert not matches_key(PUBLIC, headers, body)


@pytest.mark.parametrize("other", ["", "whsec_", "whsec_A", "whsec_密", "whsec_" + "A" * 43, "x" * 32])
def test_a_wrong_or_unusable_secret_or_key_matches_nothing(other):
    assert not matches_secret(other, HEADERS, BODY)
    assert not matches_key(other.encode(), HEADERS | {SIGNATURE: KEY_ENTRY}, BODY)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        *(({name: ""}, "missing") for name in HEADERS),
        *(({TIMESTAMP: text}, "malformed") for text in ("soon", "-1", "1e9", "nan", "١٢٣", "9" * 5000)),
        ({ID: "m" * 201}, "malformed"),
        ({SIGNATURE: "a.b.c"}, "malformed"),
        ({SIGNATURE: " ".join([ENTRY] * 21)}, "malformed"),
        ({TIMESTAMP: str(NOW - 301)}, "stale"),
        ({TIMESTAMP: str(NOW - 300)}, None),
        ({TIMESTAMP: str(NOW + 300)}, None),
        ({TIMESTAMP: str(NOW + 301)}, "future"),
    ],
)
def test_headers_are_judged_apart_from_who_signed(change, fault):
    assert header_fault(HEADERS | change, NOW) == fault


GARBAGE = st.text(st.characters(exclude_categories=())) | st.from_regex(r"v1a?,\S*|[0-9]{1,13}", fullmatch=True)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.dictionaries(st.sampled_from(list(HEADERS)), GARBAGE))
def test_garbage_in_the_headers_matches_nothing_and_never_raises(garbage):
    headers = HEADERS | garbage

    assert header_fault(headers, NOW) in ("missing", "malformed", "stale", "future", None)
    assert not matches_secret(SECRET, headers, b"\xff")
    assert not matches_key(PUBLIC, headers, b"\xff")


def test_a_truncated_secret_shows_only_its_end():
    assert signatures.truncated(SECRET) == "whsec_...dHh8"


def test_the_envelope_states_its_time_in_utc():
    at = datetime(2027, 1, 1, 8, tzinfo=timezone(timedelta(hours=8)))

    assert json.loads(signatures.envelope("interaction.failed", {"id": "終"}, at)) == {
        "type": "interaction.failed",
        "version": "v1",
        "timestamp": "2027-01-01T00:00:00Z",
        "data": {"id": "終"},
    }
