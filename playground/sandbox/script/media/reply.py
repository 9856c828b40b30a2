"""Which medium answers a question, and the words beside it."""

from random import Random

from playground.sandbox.script.media.speech import ENCODERS, speak
from playground.sandbox.script.phrases import phrases_for
from playground.sandbox.script.pieces import Media, Piece, text_pieces
from playground.sandbox.script.question import Question

TOKENS = {"image": 1_120, "video": 2_000, "document": 258}
CAPTION_CHUNK = 20


def medium_for(question: Question) -> str:
    """Image, video, document or an audio encoding. Empty when the answer is text."""
    model = question.model
    if question.directive.media:
        return question.directive.media
    if question.directive.scripted or question.output.modalities == ("text",):
        return ""
    if model.makes == "audio":
        return "l16" if question.streamed or model.generation < 3 else "wav"
    return model.makes


def media_reply(question: Question, medium: str, random: Random) -> list[Piece]:
    if medium in ENCODERS:
        return speak(question, medium)
    media, caption = _draw(question, medium, random)
    piece = Piece("media", "", TOKENS[medium], media=media)
    if "text" not in (question.output.modalities or ("text",)):
        return [piece]
    phrases = phrases_for(question.text)
    return [*text_pieces(f"{phrases.label}\n\n{phrases.captions[caption]}", CAPTION_CHUNK), piece]


def _draw(question: Question, medium: str, random: Random) -> tuple[Media, str]:
    # These load Pillow, which a text reply never needs.
    from playground.sandbox.script.media import document, pictures, video

    if medium == "video":
        return Media("video", "video/webm", video.new_video(question.output, random)), medium
    if medium == "document":
        return Media("document", "application/pdf", document.new_document(random)), medium
    if edit := pictures.edited_picture(question.last_image, question.output, question.turn, random):
        return Media("image", "image/png", edit), "edit"
    return Media("image", "image/png", pictures.new_picture(question.output, random)), medium
