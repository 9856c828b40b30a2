import itertools
import json
import ssl
from urllib.parse import quote

import httpx
import pytest

from playground.gemini.endpoint import MASK, Endpoint
from playground.gemini.errors import Kind, UpstreamError
from playground.gemini.reply import Status
from playground.gemini.transport import MESSAGE_CHARACTERS, PrivateAddressError, exchange, fetch_object
from tests.support.recordings import KEY, events, play, play_handler
from tests.support.upstream import chunk, error


def caused(outer, cause):
    outer.__cause__ = cause
    return outer


def client_of(handler):
    return httpx.AsyncClient(transport=httpx.MockTransport(handler))


@pytest.mark.parametrize(
    ("bearer", "header"), [(False, {"x-goog-api-key": KEY}), (True, {"authorization": f"Bearer {KEY}"})]
)
async def test_the_key_goes_in_one_header_and_nowhere_else(bearer, header):
    client = client_of(lambda request: asked.append(request) or httpx.Response(200, json={"a": 1}))
    asked = []
    assert await fetch_object(client, Endpoint("http://upstream.test/api", KEY, "v1", bearer), "models") == {"a": 1}
    assert asked[0].url == "http://upstream.test/api/v1/models"
    assert {name: value for name, value in asked[0].headers.items() if KEY in value} == header


async def test_the_upstream_is_told_how_long_we_wait():
    played = await play_handler(lambda request: httpx.Response(200, json=chunk(request.headers["x-server-timeout"])))
    assert played.text == "1200"


async def test_an_empty_answer_is_no_object():
    with pytest.raises(UpstreamError, match=Kind.UNREADABLE):
        await fetch_object(client_of(lambda request: httpx.Response(200)), Endpoint("http://upstream.test", KEY), "m")


async def test_leaving_early_closes_the_response():
    async def endless():
        while True:
            yield events(chunk("a"))

    response = httpx.Response(200, content=endless())
    responses = exchange(client_of(lambda request: response), Endpoint("http://upstream.test", KEY), "POST", "m", b"")
    await anext(responses)
    assert not response.is_closed
    await responses.aclose()
    assert response.is_closed


@pytest.mark.parametrize(
    "body",
    [
        json.dumps([chunk("a"), chunk("b", finish="STOP")], indent=2).encode(),
        json.dumps(chunk("ab", finish="STOP"), indent=2).encode(),
        events(chunk("a"), chunk("b", finish="STOP", error=None)) + b"data: [DONE]\n\n",
    ],
    ids=["array", "unary", "done"],
)
async def test_a_gateway_may_frame_a_stream_otherwise(body):
    played = await play(body)
    assert (played.text, played.failure, played.fold.status(streamed=True)) == ("ab", None, Status.COMPLETE)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (httpx.ConnectError("refused"), Kind.UNREACHABLE),
        (httpx.ConnectTimeout(""), Kind.UNREACHABLE),
        (httpx.ReadTimeout(""), Kind.TIMEOUT),
        (caused(httpx.ConnectError(""), ssl.SSLCertVerificationError()), Kind.CERTIFICATE),
        (caused(httpx.ConnectError(""), PrivateAddressError("")), Kind.PRIVATE_ADDRESS),
        (httpx.LocalProtocolError(f"Illegal header value {KEY}"), Kind.UNREACHABLE),
    ],
)
async def test_a_failure_on_the_way_there_has_its_kind(fault, kind):
    def fail(request):
        raise fault

    failure = (await play_handler(fail)).failure
    assert failure.kind == kind
    assert KEY not in failure.message


@pytest.mark.parametrize(
    ("ending", "kind"),
    [
        (httpx.RemoteProtocolError("closed"), Kind.CUT),
        (caused(httpx.ReadError(""), ssl.SSLEOFError()), Kind.CUT),
        (httpx.ReadTimeout(""), Kind.TIMEOUT),
        (b'data: {"candid', Kind.CUT),
        (b"upstream reset", Kind.UNREADABLE),
    ],
)
async def test_a_broken_stream_keeps_its_text(ending, kind):
    played = await play(events(chunk("So far")), ending)
    assert (played.text, played.failure.kind) == ("So far", kind)


async def test_a_refusal_whose_body_is_cut_keeps_its_status():
    failure = (await play(b'{"err', httpx.ReadError(""), status=429)).failure
    assert (failure.kind, failure.status) == (Kind.RATE, 429)


async def test_an_endless_refusal_is_not_read_to_its_end():
    async def endless():
        for piece in itertools.repeat(b"x" * 65536):
            yield piece

    failure = (await play_handler(lambda request: httpx.Response(500, content=endless()))).failure
    assert failure.message == "x" * MESSAGE_CHARACTERS


async def test_a_redirect_says_where_it_leads():
    failure = (await play(b"Moved", status=302, headers={"Location": f"https://other.test/?key={KEY}"})).failure
    assert (failure.kind, failure.message) == (Kind.REDIRECT, f"https://other.test/?key={MASK}")


ODD_KEY = "secret/0123456789+ab="
ESCAPED = json.dumps(error(400, f"Bad {ODD_KEY}")).replace("/", r"\/").replace("=", r"\u003d")


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    "body",
    [
        json.dumps(error(400, f"Bad {ODD_KEY}", {"detail": [ODD_KEY], ODD_KEY: 1})),
        ESCAPED,
        json.dumps(error(400, ESCAPED)),
        f"<title>No /?key={quote(ODD_KEY, safe='')}</title>",
        "x" * (MESSAGE_CHARACTERS - 10) + ODD_KEY,
    ],
    ids=["details", "escaped", "relayed", "in a URL", "where the message is shortened"],
)
async def test_an_error_never_repeats_the_key(body, status):
    played = await play(body.encode(), status=status, key=ODD_KEY)
    assert "secret" not in f"{played.failure} {played.error_body}"
    assert MASK in str(played.error_body)


async def test_an_answer_never_repeats_the_key():
    played = await play(events(chunk(f"It is {ODD_KEY}.")).replace(b"=", rb"\u003D"), key=ODD_KEY)
    assert played.text == f"It is {MASK}."
    assert "secret" not in played.texts[0]


async def test_a_short_key_is_not_mistaken_for_the_models_words():
    assert (await play(events(chunk("a test")), key="test")).text == "a test"


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("", "API key not valid"),
        ("e", "API key not valid"),
        ("error", "API key not valid"),
        ("key", f"API {MASK} not valid"),
    ],
)
async def test_a_short_key_does_not_garble_an_error(key, message):
    failure = (await play(events(error(400, "API key not valid")), status=400, key=key)).failure
    assert (failure.kind, failure.message) == (Kind.KEY, message)


def test_printing_an_endpoint_leaves_out_its_key():
    assert KEY not in repr(Endpoint("http://upstream.test", KEY))
