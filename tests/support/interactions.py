"""Made-up Interactions events and turns, and a fold that is watched as a live page watches it."""

import copy

from playground.gemini.prompts import prompt_content
from playground.gemini.protocols import ADAPTERS
from playground.gemini.reply import Text
from playground.gemini.seam import Message

INTERACTIONS = ADAPTERS["interactions"]
RESUME, NEXT_EXCHANGE = "start_resume", "start_exchange"


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


def output(*content):
    return {"type": "model_output", "content": [text(item) if isinstance(item, str) else item for item in content]}


def call(id, name="add", **arguments):
    return {"type": "function_call", "id": id, "name": name, "arguments": arguments}


def whole(*steps, status="completed", **fields):
    return {"id": "v1_a", "status": status, "model": "m", "steps": list(steps), **fields}


def created(id="v1_a"):
    return {"event_type": "interaction.created", "interaction": {"id": id, "status": "in_progress", "model": "m"}}


def completed(status="completed", **fields):
    return {"event_type": "interaction.completed", "interaction": {"status": status, **fields}}


def start(index, step="model_output"):
    return {"event_type": "step.start", "index": index, "step": {"type": step} if isinstance(step, str) else step}


def delta(index, piece, **fields):
    piece = text(piece) if isinstance(piece, str) else piece
    return {"event_type": "step.delta", "index": index, "delta": piece, **fields}


def stop(index):
    return {"event_type": "step.stop", "index": index}


def streamed(index, step, *pieces):
    return [start(index, step), *(delta(index, piece) for piece in pieces), stop(index)]


def user(words="", files=(), results=()):
    return Message("user", prompt_content(words, files, results))


def model(*steps, fields=None, **options):
    return Message("model", folded(whole(*steps, **(fields or {}))).content(), protocol="interactions", **options)


def folded(*responses, on_each=None):
    """Checks at every event that nothing fed is changed, and that blocks only grow unless the revision rises."""
    fold = INTERACTIONS.new_fold()
    before = copy.deepcopy(responses)
    for response in (*responses, "conclude"):
        revision, shown = fold.reply.revision, _shown(fold)
        getattr(fold, response)() if isinstance(response, str) else fold.feed(response)
        if fold.reply.revision == revision:
            _assert_only_grown(shown, _shown(fold))
        if on_each:
            on_each(fold)
    assert repr(responses) == repr(before)
    return fold


def blocks_of(fold):
    blocks = fold.reply.leading.blocks if fold.reply.leading else []
    return [Text(block.is_thought, [block.text]) if isinstance(block, Text) else block for block in blocks]


def answer_of(fold):
    return fold.reply.leading.text() if fold.reply.leading else ""


def _shown(fold):
    blocks = fold.reply.leading.blocks if fold.reply.leading else []
    return [(block, list(block.pieces) if isinstance(block, Text) else []) for block in blocks]


def _assert_only_grown(before, after):
    assert len(after) >= len(before)
    for (old, old_pieces), (new, new_pieces) in zip(before, after, strict=False):
        assert new is old
        assert (new_pieces[: len(old_pieces)] if old is before[-1][0] else new_pieces) == old_pieces
