import copy
import json
from random import Random

import pytest

from playground.gemini.protocols import ADAPTERS
from playground.gemini.reply import Status
from playground.gemini.seam import Message
from playground.gemini.settings import Settings
from tests.support.interaction_rows import ROWS
from tests.support.interactions import (
    INTERACTIONS,
    NEXT_EXCHANGE,
    RESUME,
    blocks_of,
    completed,
    delta,
    folded,
    user,
    whole,
)

ODD_VALUES = [None, True, 0, -1, 1, 2, 1.5, 10**400, "", "x", "\0\ud800", "text", "thought", "in_progress", "failed"]
ODD_VALUES += [[], {}, [None], [[]], [{}], {"text": {}}, {"error": {"error": 1}}, {"type": []}, {"attachment": 1}]
USAGE = {"total_input_tokens": 1, "input_tokens_by_modality": [{"modality": "text", "tokens": 1}]}
RESPONSES = [response for row in ROWS.values() for response in (*row.events[1:-1], row.interaction)]
RESPONSES += 8 * [
    RESUME,
    RESUME,
    NEXT_EXCHANGE,
    delta(1, "x", event_id="e"),
    completed("requires_continuation", continuation_token="t", usage=USAGE),
    whole(status="failed", errors=[{"code": "safety", "message": "No"}]),
]


def spoiled(value, random):
    if random.random() < 0.08:
        return copy.deepcopy(random.choice(ODD_VALUES))
    if isinstance(value, dict):
        return {name: spoiled(item, random) for name, item in value.items() if random.random() > 0.03}
    return [spoiled(item, random) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(5))
def test_anything_in_any_place_and_order_is_folded_stored_and_sent_back(seed):
    random = Random(seed)
    first = INTERACTIONS.build_request(Settings(), [user("Hi")])
    for _ in range(300):
        responses = [
            each if isinstance(each, str) else {name: spoiled(item, random) for name, item in each.items()}
            for each in random.choices(RESPONSES, k=12)
        ]
        fold = folded(*responses)
        for response in responses:
            if isinstance(response, dict):
                assert all("data" in holder for holder, _ in INTERACTIONS.media_in(response))
        assert isinstance(fold.status(True), Status)
        assert all(fold.usages())
        assert fold.stored() is None or fold.stored().path.count("/") == 1
        assert (fold.continuation(first) or first).path == first.path
        content = json.loads(json.dumps(fold.content()))
        assert blocks_of(folded(content)) == blocks_of(fold)
        history = [Message("model", content, random.random() < 0.7, "interactions", frozenset({0})), user("Hi")]
        for adapter in ADAPTERS.values():
            assert "Hi" in json.dumps(adapter.build_request(Settings(), history).body)
