"""What a user sends, stored as GenerateContent parts whichever protocol carries it."""

from collections.abc import Sequence
from dataclasses import dataclass

from playground.gemini.json_types import JsonObject, as_object, as_objects, as_text, without_unset
from playground.gemini.media import reference_to


@dataclass(frozen=True)
class FileOptions:
    resolution: str = ""
    """low, medium, high or ultra_high."""
    start_seconds: float | None = None
    end_seconds: float | None = None
    fps: float | None = None

    def part_fields(self) -> JsonObject:
        start, end = (None if at is None else f"{round(at, 3):.15g}s" for at in (self.start_seconds, self.end_seconds))
        return without_unset(
            {
                "mediaResolution": self.resolution and {"level": f"MEDIA_RESOLUTION_{self.resolution.upper()}"},
                "videoMetadata": without_unset({"startOffset": start, "endOffset": end, "fps": self.fps}) or None,
            }
        )


@dataclass(frozen=True)
class Result:
    """The answer to one function call."""

    position: int
    """Which of the reply's calls it answers."""
    name: str
    call_id: str
    response: JsonObject
    """An error is {"error": …}."""
    image_parts: Sequence[JsonObject] = ()


def inline_part(attachment_id: object, mime_type: str) -> JsonObject:
    return {"inlineData": {"mimeType": mime_type, "data": reference_to(attachment_id)}}


def linked_part(uri: str, mime_type: str) -> JsonObject:
    return {"fileData": {"fileUri": uri} | ({"mimeType": mime_type} if mime_type else {})}


def prompt_content(text: str, file_parts: Sequence[JsonObject] = (), results: Sequence[Result] = ()) -> JsonObject:
    """Beside `parts`, a turn with results has `answers`: the position of the call that each one answers."""
    responses = [
        {
            "functionResponse": without_unset(
                {"id": each.call_id, "name": each.name, "response": each.response, "parts": list(each.image_parts)}
            )
        }
        for each in results
    ]
    # Google advises putting the question after the files that it is about.
    parts = [*responses, *file_parts, *([{"text": text}] if text else [])]
    return {"parts": parts} | without_unset({"answers": [each.position for each in results]})


def prompt_text(content: JsonObject) -> str:
    return "".join(as_text(part.get("text")) for part in content["parts"])


def prompt_results(content: JsonObject) -> list[Result]:
    responses = (as_object(part.get("functionResponse")) for part in content["parts"])
    return [
        Result(position, each.get("name", ""), each.get("id", ""), each["response"], as_objects(each.get("parts")))
        for position, each in zip(content.get("answers", []), responses, strict=False)
    ]
