from collections.abc import Iterator, Mapping, Sequence

from playground.gemini.interactions.config import unplaced
from playground.gemini.interactions.contents import media_in
from playground.gemini.interactions.files import with_links
from playground.gemini.interactions.fold import InteractionsFold
from playground.gemini.interactions.paths import stored_at
from playground.gemini.interactions.request import build_request
from playground.gemini.json_types import JsonObject
from playground.gemini.seam import NO_SECRETS, Fold, Message, Request, Secrets, Stored
from playground.gemini.settings import Settings


class Interactions:
    def build_request(self, settings: Settings, history: Sequence[Message], secrets: Secrets = NO_SECRETS) -> Request:
        return build_request(settings, history, secrets)

    def unplaced(self, settings: Settings) -> list[str]:
        return unplaced(settings)

    def new_fold(self) -> Fold:
        return InteractionsFold()

    def stored(self, id: str) -> Stored | None:
        return stored_at(id)

    def media_in(self, payload: JsonObject) -> Iterator[tuple[JsonObject, str]]:
        return media_in(payload)

    def with_links(self, request: Request, uris: Mapping[str, str]) -> Request:
        return with_links(request, uris)
