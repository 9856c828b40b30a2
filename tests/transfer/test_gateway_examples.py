"""The gateway's documented requests, pasted into the import page and run as the workbench then stands."""

# ruff: noqa: F811

import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.support.workbench_fixtures import bench, upstream  # noqa: F401

SPEC = Path(__file__).parents[3] / "shared" / "spec" / "gateway-spec.zh.md"
REPLY = {"candidates": [{"content": {"role": "model", "parts": [{"text": "Fine."}]}, "finishReason": "STOP"}]}
OURS = """curl 'https://gateway.example/v1beta/models/gemini-2.5-pro:generateContent?key=PRIVATE' -d '{
  "contents": [{"role": "user", "parts": [{"text": "Hello"}]}], "generationConfig": {"seed": 0}, "labels": {"a": "b"}}'
"""


class Controls(HTMLParser):
    """What a browser would submit of a page's controls."""

    def __init__(self, page):
        super().__init__()
        self.values, self.name = {}, None
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        stated = dict(attributes)
        if tag in ("select", "textarea"):
            self.name = stated.get("name")
        elif tag == "option" and "selected" in stated:
            self.values[self.name] = stated["value"]
        elif tag == "input" and ("checked" in stated or stated.get("type") not in ("checkbox", "radio", "file")):
            self.values[stated.get("name")] = stated.get("value", "on" if "checked" in stated else "")
        self.values.pop(None, None)

    def handle_data(self, data):
        if self.lasttag == "textarea" and self.name:
            self.values[self.name] = self.values.get(self.name, "") + data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.name = None


def run_imported(bench, upstream, text):
    """What the upstream is asked."""
    landing = bench.http.post("/import/", data={"paste": text}, follow_redirects=True).raise_for_status()
    page = landing.text
    if landing.url.path == "/import/report/":
        page = bench.page(re.search(r'href="([^"]+)"[^>]*>\s*(?:<i[^>]*></i>\s*)?Open', page)[1])
    assert "PRIVATE" not in landing.text + page
    fields = Controls(page).values
    if fields.get("stream"):
        upstream.say("Fine.")
    else:
        upstream.answer(REPLY)
    response = bench.http.post("/run/", data=fields | {"connection": bench.form["connection"]}).raise_for_status()
    bench.ended(int(re.search(r'name="tip" value="(\d+)"', response.text)[1]))
    return upstream.asked[-1]


def assert_sent_again(bench, upstream, command):
    words = shlex.split(command)
    asked = run_imported(bench, upstream, command)
    assert asked.body == json.loads(words[words.index("-d") + 1])
    assert asked.path == re.search(r"/v1beta/[^?']+(\?alt=sse)?", command)[0]


def test_a_command_with_a_key_is_sent_again_without_it(bench, upstream, server):
    assert_sent_again(bench, upstream, OURS)
    assert "PRIVATE" not in repr(upstream.asked) + server.output()


@pytest.mark.skipif(not SPEC.exists(), reason="The gateway's spec is not in ../shared/spec, beside the checkout.")
def test_each_request_in_the_gateways_spec_is_sent_again(bench, upstream):
    blocks = re.findall(r"```(?:bash|json)\n(.*?)```", SPEC.read_text(encoding="utf-8"), re.DOTALL)
    commands = [block for block in blocks if block.startswith("curl")]
    bodies = [block for block in blocks if block.startswith("{") and '"contents"' in block]
    assert (len(commands), len(bodies)) == (2, 4)
    for command in commands:
        assert_sent_again(bench, upstream, command)
    for text in bodies:
        body = json.loads(text)
        # The image's data is a sentence that says what to put there.
        body["contents"][0]["parts"] = [part for part in body["contents"][0]["parts"] if "inlineData" not in part]
        assert run_imported(bench, upstream, text).body == body
