"""Deep Research: a plan to revise, or rounds of thinking and searching followed by a cited report."""

import io
import re
from random import Random

from playground.sandbox.errors import Json
from playground.sandbox.generate.usage import MEDIA_TOKENS
from playground.sandbox.interactions.research_phrases import CHINESE, ENGLISH, ResearchPhrases
from playground.sandbox.script.directive import OPENING
from playground.sandbox.script.filler import scripted_text
from playground.sandbox.script.findings import Claim, Source, ToolUse
from playground.sandbox.script.phrases import phrases_for
from playground.sandbox.script.pieces import Media, Piece, text_pieces
from playground.sandbox.script.prose import QUOTED_CHARACTERS, plain
from playground.sandbox.script.question import Question
from playground.sandbox.script.suggestions import suggestions_html

PLANNING_SECONDS = 1.5
RESEARCH_SECONDS = 6.0
CHUNK_CHARACTERS = 40
THOUGHT_TOKENS = 400
SEARCH_TOKENS = 1_200
QUERY_CHARACTERS = 60
CHART_SIZE = (640, 360)
DIRECTIVE = re.compile(OPENING.pattern + r"[^]]*]?", OPENING.flags)


def research(question: Question, config: Json, prompts: list[str]) -> tuple[list[Piece], float]:
    """The reply and the seconds that it takes. The first prompt is the topic, and the rest revise it."""
    topic, *revisions = [DIRECTIVE.sub("", prompt).strip() for prompt in prompts]
    phrases = CHINESE if phrases_for(topic) is not phrases_for("") else ENGLISH
    label = phrases_for(topic).label
    title = plain(topic, QUOTED_CHARACTERS)
    asked = "".join(f"- {plain(revision, QUOTED_CHARACTERS)}\n" for revision in revisions)
    requests = f"{phrases.requests}\n\n{asked}\n" if asked else ""
    if config.get("collaborative_planning"):
        plan = phrases.plan.format(label=label, topic=title, requests=requests)
        return [_thought(phrases.planning, question), *text_pieces(plan, CHUNK_CHARACTERS)], PLANNING_SECONDS

    random = Random(question.seed)
    shares = sorted(random.sample(range(20, 95), 3))
    sources = [Source("web", name, f"https://example.com/research/{n}") for n, name in enumerate(phrases.sources, 1)]
    pieces = []
    for thought, angle in zip(phrases.thoughts, phrases.angles, strict=True):
        pieces += [_thought(thought, question), _search(f"{' '.join(topic.split())[:QUERY_CHARACTERS]} {angle}")]
    directive = question.directive
    if directive.scripted:
        filler = scripted_text(
            question.seed, directive.chunk_count, directive.chunk_size, directive.shape or "markdown"
        )
        return pieces + text_pieces(filler, directive.chunk_size), RESEARCH_SECONDS
    pieces += text_pieces(phrases.opening.format(label=label, topic=title, requests=requests), CHUNK_CHARACTERS)
    pieces += _findings(phrases, sources)
    pieces += text_pieces(phrases.closing.format(*shares), CHUNK_CHARACTERS)
    if config.get("visualization", "auto") == "auto":
        pieces.append(Piece("media", "", MEDIA_TOKENS, media=Media("image", "image/png", _chart(shares))))
    return pieces, RESEARCH_SECONDS


def _thought(summary: str, question: Question) -> Piece:
    return Piece("thought", summary + "\n\n" if question.show_thoughts else "", THOUGHT_TOKENS)


def _search(query: str) -> Piece:
    use = ToolUse("search", queries=(query,), suggestions=suggestions_html((query,)))
    return Piece("tool", "", SEARCH_TOKENS, tool=use)


def _findings(phrases: ResearchPhrases, sources: list[Source]) -> list[Piece]:
    pieces = []
    for number, sentence in enumerate(phrases.findings):
        *start, last = text_pieces(sentence, CHUNK_CHARACTERS)
        claim = Claim(sentence, tuple(sources[number : number + 2]))
        pieces += [*start, last._replace(claim=claim), *text_pieces("\n\n", CHUNK_CHARACTERS)]
    return pieces


def _chart(shares: list[int]) -> bytes:
    from PIL import Image, ImageDraw

    width, height = CHART_SIZE
    image = Image.new("RGB", CHART_SIZE, "white")
    draw = ImageDraw.Draw(image)
    draw.text((24, 16), "Simulated chart", fill="black", font_size=22)
    floor = height - 30
    for number, share in enumerate(shares):
        left, top = 90 + number * 170, floor - share * 2.6
        draw.rectangle((left, top, left + 120, floor), fill="steelblue")
        draw.text((left + 60, top - 6), f"{share}%", fill="black", font_size=18, anchor="mb")
    draw.line((40, floor, width - 40, floor), fill="gray", width=2)
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()
