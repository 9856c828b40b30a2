"""The GenerateContent protocol."""

from collections.abc import Iterator, Sequence

from playground.gemini.generate.fold import GenerateFold
from playground.gemini.generate.request import build_request
from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text
from playground.gemini.seam import NO_SECRETS, Fold, Message, Request, Secrets
from playground.gemini.settings import Settings


class GenerateContent:
    def build_request(self, settings: Settings, history: Sequence[Message], secrets: Secrets = NO_SECRETS) -> Request:
        return build_request(settings, history)

    def unplaced(self, settings: Settings) -> list[str]:
        return []

    def stored(self, id: str) -> None:
        return None

    def new_fold(self) -> Fold:
        return GenerateFold()

    def media_in(self, payload: JsonObject) -> Iterator[tuple[JsonObject, str]]:
        answers = [as_object(candidate.get("content")) for candidate in as_objects(payload.get("candidates"))]
        for content in answers + as_objects(payload.get("contents")):
            for part in as_objects(content.get("parts")):
                if holder := as_object(part.get("inlineData")):
                    yield holder, as_text(holder.get("mimeType"))
