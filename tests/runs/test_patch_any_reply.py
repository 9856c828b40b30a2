"""Seeded replies, patched by the page's own script, end as a fresh render does, whoever joins and when."""

import json
from random import Random

import pytest
from django.conf import settings

from playground.gemini.facts import built_in_facts
from playground.gemini.protocols import read_reply
from playground.runs.audiences import Audience
from playground.runs.closing import conclude
from playground.runs.events import Event, EventKind, Progress
from playground.runs.live_view import LiveView
from playground.runs.models import Run, Turn
from playground.runs.presentation import render_whole
from playground.runs.scene import Activity, Scene
from tests.rendering.samples import KINDS
from tests.support.interaction_rows import ROWS
from tests.support.interactions import completed, created, streamed
from tests.support.upstream import chunk

AUDIENCES = [Audience("author"), Audience("member"), Audience("link"), Audience("link", shows_thinking=False)]
SECRET = "pondering"
PARTS = [
    {"functionCall": {"name": "f", "args": {"x": 1}}},
    {"executableCode": {"language": "PYTHON", "code": "1"}},
    {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "1"}},
    {"fileData": {"mimeType": "video/mp4", "fileUri": "https://media.example.com/v"}},
    {"somethingNew": {"x": 1}},
]
COMPARE = """async (cases) => {
  const { applyOps } = await import("/js/reply-patches.js");
  const describe = () => [...document.body.querySelectorAll("*")].map((element) => [
    element.localName,
    [...element.attributes].filter(({ name, value }) => value && name !== "open").map((a) => a.name + a.value).sort(),
    [...element.childNodes].filter((node) => node.nodeType === 3).map((node) => node.data).join("").trim(),
  ].join(" "));
  return JSON.parse(cases).map(([snapshot, patches, fresh]) => {
    document.body.innerHTML = snapshot;
    patches.forEach(applyOps);
    const live = describe();
    document.body.innerHTML = fresh;
    return [live, describe()];
  });
}"""


def generate_responses(chance, output):
    pieces = KINDS["json" if output == "json" else "markdown"][2]
    candidates = range(chance.choice([1, 1, 2]))

    def part():
        text = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        return chance.choice([text, text, text, {"text": f"{SECRET} {text}", "thought": True}, chance.choice(PARTS)])

    responses = [chunk(part(), index=chance.choice(candidates)) for _ in range(chance.randrange(12))]
    return responses + [chunk("", finish=chance.choice(["STOP", "MAX_TOKENS", "SAFETY"]), index=i) for i in candidates]


def interaction_responses(chance, output):
    rows = chance.choices(list(ROWS.values()), k=chance.randint(1, 4))
    steps = [event for at, row in enumerate(rows) for event in streamed(at, row.start or row.step, *row.deltas)]
    return [created(), *steps, completed()]


def watched(protocol, audience, seed):
    """A snapshot taken at some point, the patches after it, and the stored reply's HTML."""
    chance = Random(seed)
    run = Run(turn=Turn(pk=1, protocol=protocol), settings={}, output=chance.choice(["text", "text", "json"]))
    responses = (generate_responses if protocol == "generate" else interaction_responses)(chance, run.output)
    if chance.random() < 0.2:
        responses = responses[: chance.randint(1, len(responses))]
    progress, view = Progress(protocol, [Event(0, EventKind.SENT)]), LiveView(audience, lambda: chance.random() < 0.5)

    def scene(is_running=True):
        activity = Activity(is_unsaved=is_running and chance.random() < 0.1)
        return Scene(run, progress.fold.reply, {}, is_running, progress.first_answer_ms, activity)

    first_asks_at, joins_at = sorted(chance.choices(range(len(responses)), k=2))
    patches = []
    for at, response in enumerate(responses):
        if at == first_asks_at:
            snapshot = view.snapshot(scene())
        elif at == joins_at:
            view.advance(now := scene())
            snapshot, patches = view.snapshot(now), []
        progress.apply(Event(at * 700, EventKind.RECEIVED, json.dumps(response)))
        if at >= first_asks_at and chance.random() < 0.7:
            patches.append(view.advance(scene()))
    patches.append(view.advance(scene()))
    progress.fold.conclude()
    conclude(run, progress, built_in_facts("gemini-3.5-flash"), progress.fold.status(True), None)
    patches.append(view.finish(scene(is_running=False)))
    stored = read_reply(protocol, json.loads(json.dumps(progress.fold.content())))
    return snapshot, patches, render_whole(Scene(run, stored, {}, False, run.first_answer_ms, audience=audience))


@pytest.fixture
def blank_page(browser):
    def serve(route):
        if path := route.request.url.removeprefix("http://localhost/"):
            route.fulfill(path=settings.ROOT_DIR / "static" / path) if path.endswith(".js") else route.abort()
        else:
            route.fulfill(content_type="text/html", body="<!doctype html>")

    with browser.new_context() as context:
        context.route("**", serve)
        page = context.new_page()
        page.goto("http://localhost/")
        yield page


def test_any_reply_ends_as_a_fresh_render_for_each_audience(blank_page):
    names = [
        (protocol, each, seed) for protocol in ("generate", "interactions") for each in AUDIENCES for seed in range(15)
    ]
    cases = [watched(*name) for name in names]
    for name, case, (live, fresh) in zip(names, cases, blank_page.evaluate(COMPARE, json.dumps(cases)), strict=True):
        assert live == fresh, name
        assert name[1].shows_thinking or SECRET not in json.dumps(case), name
