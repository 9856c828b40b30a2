"""What a conversation has come to, folded from its steps. Stored and replayed steps go through the same checks."""

from collections import Counter
from dataclasses import dataclass, field, replace

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.generate.check_contents import PLACEHOLDERS, SIGNATURE
from playground.sandbox.generate.usage import MEDIA_TOKENS
from playground.sandbox.script.pieces import count_tokens
from playground.sandbox.seals import decode_bytes, unseal

KEPT_REQUESTS = 8
REQUEST_LENGTH = 1_000


@dataclass
class History:
    """Each interaction stores the one that it began from, so a chain does not depend on its older links."""

    turn: int = 0
    # The text of the first prompt and the latest ones, shortened. An agent plans from these.
    requests: list[str] = field(default_factory=list)
    prompt: list[Json] = field(default_factory=list)
    # The latest inline image, in base64.
    image: str = ""
    # The names of the functions called since the prompt, one list for each round.
    rounds: list[list[str]] = field(default_factory=list)
    # Calls that wait for a result, from id to name.
    waiting: dict[str, str] = field(default_factory=dict)
    results: list[Json] = field(default_factory=list)
    # Whether the model's current round has a signature, and whether a round of this turn made a call without one.
    signed: bool = False
    unsigned_call: str = ""
    tokens: dict[str, int] = field(default_factory=dict)
    last: str = ""

    def after(self, steps: list[Json]) -> "History":
        history = replace(self, waiting={**self.waiting}, results=[*self.results])
        tokens = Counter(self.tokens)
        for step in steps:
            history._take(step)
            tokens += step_tokens(step)
        history.tokens = dict(tokens)
        return history

    def check_ready(self, generation: int) -> None:
        """Refuse a history that the model cannot answer."""
        self._check_answered()
        if self.last not in ("user_input", "function_result"):
            raise Refusal("'input' must end with a user_input or a function_result step.")
        if self.unsigned_call and generation >= 3:
            raise Refusal(f"Function call `{self.unsigned_call}` is missing a signature.")

    def _take(self, step: Json) -> None:
        if signature := step.get("signature"):
            _check_signature(signature)
            self.signed = True
        for content in contents_of(step):
            _check_content(content)
            if content["type"] == "image":
                self.image = content.get("data") or self.image
        match step["type"]:
            case "user_input":
                self._take_prompt(step["content"])
            case "function_call":
                self._take_call(step)
            case "function_result":
                self._take_result(step)
            case "system_input":
                return
        self.last = step["type"]

    def _take_prompt(self, contents: list[Json]) -> None:
        if not contents:
            raise Refusal("The content of a user_input step must not be empty.")
        self._check_answered()
        self.turn += 1
        self.rounds = []
        self.prompt, self.results, self.signed, self.unsigned_call = contents, [], False, ""
        self.requests = [*self.requests[:1], *self.requests[1:][-KEPT_REQUESTS:], text_of(contents)[:REQUEST_LENGTH]]

    def _take_call(self, step: Json) -> None:
        if not self.turn:
            raise Refusal("Please ensure that a function call comes after a user_input or a function_result step.")
        if self.results:
            self._check_answered()
        *before, current = self.rounds if self.waiting else [*self.rounds, []]
        self.rounds, self.results = [*before, [*current, step["name"]]], []
        self.waiting[step["id"]] = step["name"]
        if not self.signed:
            self.unsigned_call = step["name"]

    def _take_result(self, step: Json) -> None:
        name = self.waiting.pop(step["call_id"], None)
        if name is None:
            raise Refusal(f"The function_result for '{step['call_id'][:200]}' follows no function call with that id.")
        self.results.append(step | {"name": name})
        self.signed = False

    def _check_answered(self) -> None:
        if self.waiting:
            raise Refusal(f"Each function call needs a function_result. Missing: {', '.join(self.waiting)[:200]}.")


def contents_of(step: Json) -> list[Json]:
    contents = step["result"] if step["type"] == "function_result" else step.get("content")
    return contents if isinstance(contents, list) else []


def text_of(contents: list[Json]) -> str:
    return "\n".join(content["text"] for content in contents if content["type"] == "text")


def step_tokens(step: Json) -> Counter[str]:
    contents = contents_of(step)
    tokens = Counter(
        text=count_tokens(text_of(contents) if contents else str(step.get("arguments") or step.get("result") or ""))
    )
    for content in contents:
        if content["type"] != "text":
            tokens[content["type"]] += MEDIA_TOKENS
    return tokens


def _check_content(content: Json) -> None:
    kind = content["type"]
    if kind != "text" and bool(content.get("data")) == bool(content.get("uri")):
        raise Refusal(f"Exactly one of 'data' and 'uri' must be set in {kind} content.")
    if content.get("data") and not content.get("mime_type"):
        raise Refusal(f"Inline {kind} content needs a 'mime_type'.")


def _check_signature(signature: str) -> None:
    try:
        sealed = decode_bytes(signature)
    except ValueError:
        sealed = b""
    if sealed not in PLACEHOLDERS and unseal(sealed, SIGNATURE) is None:
        raise Refusal("Corrupted thought signature.")
