"""What the built-in tools pretend to do. Nothing is fetched and nothing is executed."""

import json
import re
from collections.abc import Iterator
from random import Random

from playground.sandbox.errors import Refusal
from playground.sandbox.script.findings import Review, Source, ToolKind, ToolUse, UrlStatus
from playground.sandbox.script.phrases import URL, Phrases, phrases_for
from playground.sandbox.script.question import McpServer, Question, Tools
from playground.sandbox.script.suggestions import suggestions_html

QUERY_CHARACTERS = 60
MAX_URLS = 20
MAX_SERVERS = 4
URL_FAILURES: dict[UrlStatus, str] = {"paywall": "paywall", "unsafe": "unsafe", "error": "error|missing|broken|404"}
WANTS_FAILURE = re.compile(r"\bfail|失败", re.IGNORECASE)
PAGES = ("https://example.com/overview", "https://example.org/research", "https://example.com/news")
FILES = (("handbook.pdf", "Operations"), ("field-notes.pdf", "Research"))


def use_tools(question: Question, random: Random) -> list[ToolUse]:
    """Every tool that is on is used once for each prompt, before any function is called."""
    return [] if question.results else list(_uses(question, random))


def _uses(question: Question, random: Random) -> Iterator[ToolUse]:
    tools, phrases = question.tools, phrases_for(question.text)
    query = " ".join(question.text.split())[:QUERY_CHARACTERS].strip(" ?？.。") or phrases.titles[0]
    fails = bool(WANTS_FAILURE.search(question.text))
    if tools.web_search or tools.image_search:
        yield _search(tools, query, phrases)
    if tools.url_context and (urls := [url.rstrip(".,;:!?") for url in URL.findall(question.text)]):
        yield _read_urls(urls, phrases)
    if tools.maps:
        yield ToolUse("maps", _places(phrases), queries=(query,))
    if tools.file_stores:
        yield _find_files("file_search", tools.file_stores, tools.top_k, query, phrases, random)
    if tools.retrieval:
        yield _find_files("retrieval", tools.retrieval, None, query, phrases, random)
    for server in tools.mcp_servers[:MAX_SERVERS]:
        yield _call_server(server, query, fails)
    if tools.code:
        yield _run_code(random.randint(10, 99), fails)


def _search(tools: Tools, query: str, phrases: Phrases) -> ToolUse:
    sources = []
    queries = (query, phrases.second_query.format(query=query)) if tools.web_search else ()
    image_queries = (query,) if tools.image_search else ()
    if tools.web_search:
        sources += [Source("web", title, uri, phrases.excerpt) for title, uri in zip(phrases.pages, PAGES, strict=True)]
    if tools.image_search:
        gallery = "https://example.org/gallery"
        sources.append(Source("image", phrases.photo, gallery, image_uri=f"{gallery}/photo.jpg"))
    suggestions = suggestions_html(queries or image_queries)
    return ToolUse("search", tuple(sources), queries, image_queries, suggestions)


def _read_urls(urls: list[str], phrases: Phrases) -> ToolUse:
    statuses = {url: _status(url) for url in urls}
    if len(statuses) > MAX_URLS:
        raise Refusal(f"Number of urls to lookup exceeds the limit ({len(statuses)} > {MAX_URLS}).")
    read = [url for url, status in statuses.items() if status == "success"]
    sources = tuple(Source("web", url.partition("://")[2], url, phrases.excerpt) for url in read)
    return ToolUse("url_context", sources, urls=statuses)


def _status(url: str) -> UrlStatus:
    failures = (status for status, words in URL_FAILURES.items() if re.search(words, url, re.IGNORECASE))
    return next(failures, "success")


def _places(phrases: Phrases) -> tuple[Source, ...]:
    places = []
    for number, (name, review) in enumerate(phrases.places, 1):
        uri, place_id = f"https://example.com/maps/{number}", f"places/simulated-{number}"
        reviews = (Review(f"{place_id}/reviews/1", phrases.review.format(name=name), f"{uri}/reviews/1", review),)
        places.append(Source("place", name, uri, place_id=place_id, reviews=reviews))
    return tuple(places)


def _find_files(
    kind: ToolKind, stores: tuple[str, ...], top_k: int | None, query: str, phrases: Phrases, random: Random
) -> ToolUse:
    sources = tuple(
        Source(
            "file",
            name,
            f"https://example.com/files/{name}",
            phrases.excerpt,
            store=stores[index % len(stores)],
            page=random.randint(2, 40),
            metadata={"team": team, "year": 2025 + index},
        )
        for index, (name, team) in enumerate(FILES[:top_k])
    )
    return ToolUse(kind, sources, queries=(query,))


def _call_server(server: McpServer, query: str, fails: bool) -> ToolUse:
    outcome = {"error": "The tool failed."} if fails else {"matches": 2}
    output = {"simulated": True, "server": server.name, "header_names": server.header_names, **outcome}
    return ToolUse(
        "mcp",
        server=server.name,
        name=next(iter(server.allowed_tools), "lookup"),
        arguments={"query": query},
        output=json.dumps(output, ensure_ascii=False),
        failed=fails,
    )


def _run_code(last: int, fails: bool) -> ToolUse:
    code = f"# Simulated: this code was not executed.\nsquares = [n * n for n in range(1, {last + 1})]\n"
    if fails:
        output = "Traceback (most recent call last):\nIndexError: list index out of range\n"
        return ToolUse("code", code=f"{code}print(squares[{last}])\n", output=output, failed=True)
    return ToolUse("code", code=f"{code}print(sum(squares))\n", output=f"{last * (last + 1) * (2 * last + 1) // 6}\n")
