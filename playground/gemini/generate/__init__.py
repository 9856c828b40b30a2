"""The GenerateContent protocol."""

from collections.abc import Iterator, Mapping, Sequence

from playground.gemini.generate.fold import GenerateFold
from playground.gemini.generate.media import media_in, with_links
from playground.gemini.generate.request import build_request, unplaced
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import NO_SECRETS, Fold, Message, Request, Secrets
from playground.gemini.settings import Settings


class GenerateContent:
    def build_request(self, settings: Settings, history: Sequence[Message], secrets: Secrets = NO_SECRETS) -> Request:
        return build_request(settings, history, secrets)

    def unplaced(self, settings: Settings) -> list[str]:
        return unplaced(settings)

    def stored(self, id: str) -> None:
        return None

    def new_fold(self) -> Fold:
        return GenerateFold()

    def media_in(self, payload: JsonObject) -> Iterator[tuple[JsonObject, str]]:
        return media_in(payload)

    def with_links(self, request: Request, uris: Mapping[str, str]) -> Request:
        return with_links(request, uris)
