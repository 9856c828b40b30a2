import re

from playground.rendering import displayable
from playground.runs.jobs import Prompt

AUTOMATIC_CHARACTERS = 60


def title_for(prompt: Prompt) -> str:
    """The start of the first prompt. Asking a model for a title would cost the user a second request."""
    start = displayable(prompt.text.lstrip()[: AUTOMATIC_CHARACTERS * 10])
    words = " ".join(start.split()).lstrip("#>*` ")
    if not words:
        words = prompt.attachments[0].name if prompt.attachments else " ".join(start.split())
    if first_sentence := re.match(r".{12,}?(?:[.?!](?= )|[。？！])", words[:AUTOMATIC_CHARACTERS]):
        return first_sentence[0].rstrip(".。")
    if len(words) <= AUTOMATIC_CHARACTERS:
        return words
    cut = words[:AUTOMATIC_CHARACTERS]
    at_word = cut.rpartition(" ")[0]
    return f"{(at_word if len(at_word) > AUTOMATIC_CHARACTERS // 2 else cut).rstrip(' ,;:')}…"
