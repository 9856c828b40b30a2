import json
from random import Random

import pytest

from playground.gemini.errors import Kind
from playground.gemini.json_types import NESTING_LEVELS
from playground.gemini.reply import Status
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from tests.support.recordings import ADAPTER, as_shown, events, folded, play
from tests.support.upstream import chunk, error, retry_in

ODD_VALUES = [None, True, False, 0, -1, 1, 1.5, 10**400, float("nan"), float("inf"), "", "x", "\0\ud800", "STOP"]
ODD_VALUES += [[], {}, [None], [[]], [{}], {"text": {}}, {"error": {"error": 1}}]
PIECES = [{"jsonPath": "$.a[0]", "stringValue": "x"}, {"jsonPath": "$.a.b", "numberValue": 1}]
RESPONSE = chunk(
    "a",
    {"text": "b", "thought": True, "thoughtSignature": "QUJD"},
    {"functionCall": {"name": "f", "partialArgs": PIECES, "willContinue": True}},
    {"functionCall": {"name": "f", "args": {"x": 1}, "id": "c"}},
    {"inlineData": {"mimeType": "image/png", "data": "QUJD"}},
    {"executableCode": {"language": "PYTHON", "code": "1"}},
    {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "1"}},
    {"inlineData": {"mimeType": "image/png", "data": {"attachment": "1"}}, "thought": True},
    {"fileData": {"mimeType": "video/mp4", "fileUri": "u"}},
    {"toolCall": {"toolType": "URL_CONTEXT", "args": {"urls": ["u"]}}},
    {"toolResponse": {"toolType": "GOOGLE_SEARCH_WEB", "response": {"search_suggestions": "s"}}},
    finish="CONTINUATION",
    index=0,
    usageMetadata={"promptTokenCount": 1, "candidatesTokenCount": 2, "promptTokensDetails": [{"modality": "TEXT"}]},
    promptFeedback={"blockReason": "OTHER", "safetyRatings": [{"category": "C", "probability": "LOW"}]},
    modelVersion="m",
)
RESPONSE["candidates"][0] |= {
    "continuationToken": "t",
    "groundingMetadata": {
        "groundingChunks": [
            {"maps": {"uri": "u", "placeAnswerSources": {"reviewSnippets": [{"review": "r"}]}}},
            {"retrievedContext": {"pageNumber": 1, "customMetadata": [{"key": "k", "numericValue": 1}]}},
        ],
        "groundingSupports": [{"segment": {"partIndex": 0, "endIndex": 1, "text": "a"}, "groundingChunkIndices": [1]}],
        "webSearchQueries": ["q"],
    },
    "citationMetadata": {"citationSources": [{"endIndex": 2, "uri": "u"}]},
    "urlContextMetadata": {"urlMetadata": [{"retrievedUrl": "u", "urlRetrievalStatus": "NEW"}]},
}
ERROR = error(429, json.dumps(error(400, "No")), retry_in(1), {"violations": [{"quotaId": "PerDay"}]})


def spoiled(value, random):
    if random.random() < 0.12:
        return random.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {name: spoiled(item, random) for name, item in value.items()}
    return [spoiled(item, random) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(4))
def test_any_value_in_any_place_folds_and_reads_back_the_same(seed):
    random = Random(seed)
    for _ in range(250):
        fold = folded(*({name: spoiled(value, random) for name, value in RESPONSE.items()} for _ in range(3)))
        stored = json.loads(json.dumps(fold.content()))
        again = folded(stored)
        fold.conclude()
        again.conclude()
        # NaN differs from itself, but prints the same.
        assert repr(as_shown(again.reply)) == repr(as_shown(fold.reply))
        assert fold.status(streamed=True) in Status
        assert all(type(usage.input) is type(usage.output) is int for usage in fold.usages())
        request = ADAPTER.build_request(Settings(), [Message("model", stored, keeps_signatures=False)])
        assert all(content["parts"] for content in (fold.continuation(request) or request).body.get("contents", []))


@pytest.mark.parametrize("status", [200, 400, 500])
async def test_any_value_in_an_error_gives_a_failure(status):
    random = Random(status)
    for _ in range(200):
        body = {"error": spoiled(ERROR["error"], random) or "x"}
        failure = (await play(json.dumps(body).encode(), status=status)).failure
        assert isinstance(failure.message, str)
        assert failure.status is None or 400 <= failure.status < 600


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize("depth", [NESTING_LEVELS + 1, 600, 900, 100_000])
@pytest.mark.parametrize("name", [b"error", b"candidates"])
async def test_deep_nesting_is_a_failure_and_not_a_crash(name, depth, status):
    played = await play(b'{"%s":' % name * depth + b"1" + b"}" * depth, status=status)
    assert played.failure.kind == (Kind.UNREADABLE if status == 200 else Kind.REQUEST)


async def test_a_wide_response_is_not_taken_for_a_deep_one():
    assert (await play(events(chunk(*"{[" * 500)))).text == "{[" * 500


async def test_a_number_too_long_to_read_keeps_the_text_before_it():
    played = await play(events(chunk("a")), b'data: {"n": %s}\n\n' % (b"9" * 5000))
    assert (played.text, played.failure.kind) == ("a", Kind.UNREADABLE)
