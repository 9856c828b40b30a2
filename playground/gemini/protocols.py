from playground.gemini.generate import GenerateContent
from playground.gemini.interactions.adapter import Interactions
from playground.gemini.json_types import JsonObject
from playground.gemini.reply import Reply
from playground.gemini.seam import Adapter, Fold

ADAPTERS: dict[str, Adapter] = {"generate": GenerateContent(), "interactions": Interactions()}


def read_reply(protocol: str, content: JsonObject) -> Reply:
    return fold_of(protocol, content).reply


def fold_of(protocol: str, content: JsonObject) -> Fold:
    """Read a stored turn with the same code that read it live."""
    fold = ADAPTERS[protocol].new_fold()
    fold.feed(content)
    fold.conclude()
    return fold
