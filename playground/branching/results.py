"""Results that were sent, as they would be typed into their form again."""

from collections.abc import Mapping

from playground.conversations.mocks import calls_of
from playground.files.models import Attachment
from playground.gemini.json_types import JsonObject
from playground.gemini.media import referenced_id
from playground.gemini.prompts import prompt_results
from playground.runs.models import Run, Turn
from playground.workbench.forms.results import as_typed


def typed_results(turn: Turn, files: Mapping[str, Attachment]) -> JsonObject:
    calls = calls_of(Run.objects.select_related("turn").get(turn__children=turn))
    typed = {f"call-{position}-kind": "drop" for position in range(len(calls))}
    images = []
    for result in prompt_results(turn.content):
        prefix = f"call-{result.position}"
        # A confirmation is for a person to give each time.
        response = {name: value for name, value in result.response.items() if name != "safety_acknowledgement"}
        is_error = response.keys() == {"error"} and isinstance(response["error"], str)
        typed[f"{prefix}-kind"] = "error" if is_error else "result"
        typed[f"{prefix}-text"] = response["error"] if is_error else as_typed(response)
        typed[f"{prefix}-url"] = str(response.get("url", ""))
        ids = (referenced_id(part.get("inlineData", {})) for part in result.image_parts)
        images += [{"prefix": prefix, "id": id, "name": files[id].name} for id in ids if id in files]
    return {"typed": typed, "images": images}
