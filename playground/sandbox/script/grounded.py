"""An answer that rests on what the tools found, sentence by sentence."""

from collections.abc import Iterator

from playground.sandbox.script.findings import Claim, ToolUse
from playground.sandbox.script.phrases import Phrases, phrases_for
from playground.sandbox.script.prose import QUOTED_CHARACTERS, describe_attachments, plain
from playground.sandbox.script.question import Question


def write_grounded(question: Question, uses: list[ToolUse]) -> list[Claim]:
    """The whole text in order. What joins the sentences is a claim with no sources."""
    phrases = phrases_for(question.text)
    passages = [Claim("\n\n".join([phrases.label, *describe_attachments(question.attachments, phrases)]), ())]
    for use in uses:
        for index, sentence in enumerate(_sentences(use, question, phrases)):
            passages += [Claim(phrases.sentence_gap if index else "\n\n", ()), sentence]
    return [*passages, Claim(f"\n\n{phrases.nothing_ran}", ())]


def _sentences(use: ToolUse, question: Question, phrases: Phrases) -> Iterator[Claim]:
    def say(key: str, *positions: int, **facts: object) -> Claim:
        escaped = {name: plain(str(fact), QUOTED_CHARACTERS) for name, fact in facts.items()}
        return Claim(phrases.findings[key].format(**escaped), tuple(use.sources[position] for position in positions))

    match use.kind:
        case "search":
            if use.queries:
                yield from (say("search", 0), say("agreement", 0, 1), say("news", 2))
            if use.image_queries:
                yield say("photo", -1)
        case "url_context":
            yield from (say("read", index, url=source.uri) for index, source in enumerate(use.sources))
            yield from (say("unread", url=url, status=why) for url, why in use.urls.items() if why != "success")
        case "maps":
            if location := question.tools.location:
                yield say("location", place="{:g}, {:g}".format(*location))
            yield from (say("place", index, name=source.title) for index, source in enumerate(use.sources))
        case "file_search" | "retrieval":
            yield from (say("file", index, name=file.title, page=file.page) for index, file in enumerate(use.sources))
        case "mcp":
            yield say("mcp_failed" if use.failed else "mcp", name=use.name, server=use.server)
        case "code":
            yield say("code_failed" if use.failed else "code", output=use.output)
