import json
import time
from email.utils import formatdate

import pytest

from playground.gemini.errors import Kind
from tests.support.recordings import byte_by_byte, events, play
from tests.support.upstream import chunk, error, retry_in

BAD_KEY = "API key not valid. Please pass a valid API key."
NO_MODEL = "agenerate_content: Invalid model name passed in model=nope."
UNSIGNED = "Function call `f` is missing a `thought_signature`."
TOO_LONG = "The input token count exceeds the maximum number of tokens allowed."


def quota(quota_id):
    return {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota_id}]}


def litellm(message):
    return {"error": {"message": message, "type": "invalid_request_error", "param": None, "code": "400"}}


def encoded(body):
    return body if isinstance(body, bytes) else json.dumps(body, indent=2).encode()


REFUSALS = {
    "numeric code": (400, error(400, "Bad seed"), Kind.REQUEST, "Bad seed"),
    "key as a 400": (400, error(400, BAD_KEY), Kind.KEY, BAD_KEY),
    "key as a 401": (401, error(401, "No"), Kind.KEY, "No"),
    "array": (400, [error(400, BAD_KEY)], Kind.KEY, BAD_KEY),
    "string code": (404, error("model_not_found", "No"), Kind.MODEL, "No"),
    "string error": (403, {"error": "No"}, Kind.PERMISSION, "No"),
    "relayed": (400, error(400, json.dumps(error(400, BAD_KEY))), Kind.KEY, BAD_KEY),
    "relayed in an array": (429, error(429, json.dumps([error(429, "No", quota("PerDay"))])), Kind.DAILY_QUOTA, "No"),
    "relayed as a 500": (500, error(500, json.dumps(error(400, BAD_KEY))), Kind.KEY, BAD_KEY),
    "framed as an event": (400, b"event: error\n" + events(error(400, "No")) + b"data: [DONE]\n\n", Kind.REQUEST, "No"),
    "byte order mark": (400, b"\xef\xbb\xbf" + encoded(error(400, "No")), Kind.REQUEST, "No"),
    "HTML": (502, b"<html>\n<TITLE>Bad &amp; down</TITLE><p>nginx", Kind.BUSY, "Bad & down"),
    "plain text": (503, b"no healthy upstream\n", Kind.BUSY, "no healthy upstream"),
    "no body": (529, b"", Kind.BUSY, ""),
    "FastAPI": (405, {"detail": "Method Not Allowed"}, Kind.ADDRESS, "Method Not Allowed"),
    "FastAPI list": (422, {"detail": [{"msg": "Missing"}]}, Kind.REQUEST, '[{"msg": "Missing"}]'),
    "empty balance": (402, error(402, "No"), Kind.BILLING, "No"),
    "quota by the minute": (429, error(429, "No", quota("RequestsPerMinute")), Kind.RATE, "No"),
    "quota by the day": (429, error(429, "No", retry_in(52), quota("RequestsPerDayPerModel")), Kind.DAILY_QUOTA, "No"),
    "daily code": (429, error("quota_exceeded", "No"), Kind.DAILY_QUOTA, "No"),
    "signature": (400, error(400, UNSIGNED), Kind.SIGNATURE, UNSIGNED),
    "too many tokens": (400, error(400, TOO_LONG), Kind.TOO_LARGE, TOO_LONG),
    "too many bytes": (413, b"Too large", Kind.TOO_LARGE, "Too large"),
    "LiteLLM key": (400, litellm("No connected db."), Kind.KEY, "No connected db."),
    "LiteLLM model": (400, litellm(NO_MODEL), Kind.MODEL, NO_MODEL),
    "a sign-in page": (200, b"<!doctype html>\n<title>Sign in</title>", Kind.UNREADABLE, "Sign in"),
    "an error with 200": (200, [error(402, "No")], Kind.BILLING, "No"),
}
IN_STREAM = {
    "numeric code": (error(503, "busy"), Kind.BUSY, "busy"),
    "array": ([error(429, "slow")], Kind.RATE, "slow"),
    "no message": ({"event_type": "error", "error": {"code": "gateway_timeout", "message": ""}}, Kind.BUSY, ""),
    "blocked": (error("prohibited_content", "No"), Kind.BLOCKED, "No"),
    "broken": (error("malformed_function_call", "No"), Kind.BROKEN_OUTPUT, "No"),
    "gRPC code": ({"error": {"code": 8, "status": "RESOURCE_EXHAUSTED", "message": "No"}}, Kind.RATE, "No"),
    "words alone": ({"error": BAD_KEY}, Kind.KEY, BAD_KEY),
    "nothing to go by": ({"error": "Oops"}, Kind.BUSY, "Oops"),
}


@pytest.mark.parametrize("name", REFUSALS)
async def test_a_refusal_gives_its_kind_and_words(name):
    status, body, kind, message = REFUSALS[name]
    failure = (await play(*byte_by_byte(encoded(body)), status=status)).failure
    assert (failure.kind, failure.message) == (kind, message)
    assert failure.is_transient == (kind in (Kind.RATE, Kind.BUSY))


@pytest.mark.parametrize("frame", [events, encoded], ids=["event", "bare"])
@pytest.mark.parametrize("name", IN_STREAM)
async def test_an_error_inside_a_stream_keeps_the_text_before_it(name, frame):
    body, kind, message = IN_STREAM[name]
    played = await play(*byte_by_byte(events(chunk("So far")) + frame(body)))
    assert (played.text, played.failure.kind, played.failure.message) == ("So far", kind, message)


@pytest.mark.parametrize(
    ("details", "headers", "seconds"),
    [
        ([quota("PerMinute"), retry_in(35)], {"Retry-After": "9"}, 35),
        ([retry_in(0.25)], {}, 0.25),
        ([retry_in(0)], {}, 0),
        ([retry_in("nan")], {"Retry-After": "9"}, 9),
        ([], {"retry-after-ms": "1500", "Retry-After": "2"}, 1.5),
        ([], {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ([], {"Retry-After": "Wed, 21 Oct 99999999999999999999 07:28:00 GMT"}, None),
        ([], {"Retry-After": "-1"}, None),
        ([], {}, None),
    ],
)
async def test_the_stated_delay_is_read(details, headers, seconds):
    played = await play(encoded(error(429, "Wait", *details)), status=429, headers=headers)
    assert played.failure.retry_after == seconds


async def test_a_date_to_retry_at_becomes_a_delay(monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000)
    played = await play(status=503, headers={"Retry-After": formatdate(1_800_000_030, usegmt=True)})
    assert played.failure.retry_after == 30
