import re

from playground.rendering import render_markdown
from tests.support.upstream import chunk
from tests.support.workbench import Workbench, text_of

TEXT = "# 天气 / ../report\n\n**北京晴。**上海有雨。"
SUGGESTIONS = '<style>.chip { color: red }</style><a class="chip" href="https://g.example/?a=1&amp;b">天气</a>'
TITLE = "<b>x</b> ](https://evil.example) ![i](https://evil.example/i)\n# *y*"


def grounded(*chunks, **metadata):
    response = chunk(TEXT, finish="STOP")
    end = len(TEXT[: TEXT.index("**上")].encode())
    supports = [{"segment": {"endIndex": end}, "groundingChunkIndices": [0, 1]}]
    grounding = {"groundingChunks": chunks, "groundingSupports": supports, **metadata}
    response["candidates"][0]["groundingMetadata"] = grounding
    return response


HOSTILE = [{"web": {"uri": "https://a.example/a b>)\n", "title": TITLE}}, {"web": {"uri": "javascript:alert(1)"}}]


def test_sources_stay_text_and_only_web_addresses_are_links(bench, upstream):
    upstream.stream(grounded(*HOSTILE))
    reply = bench.ask("Hi")
    assert "北京晴。12上海有雨。" in reply.text
    assert set(re.findall(r'<a [^>]*href="([^"]*)"', reply.html)) - {f"/runs/{reply.id}/report/"} == {
        "https://a.example/a%20b%3E)%0A",
        f"#r{reply.id}-0s2",
    }
    assert "<b>" not in reply.html
    assert bench.raw_text(reply.id) == TEXT


def test_a_report_has_numbered_citations_and_sources_that_stay_text(bench, upstream):
    upstream.stream(grounded(*HOSTILE))
    response = bench.http.get(f"/runs/{bench.ask('Hi').id}/report/")
    assert response.headers["Content-Disposition"].endswith("''report-%E5%A4%A9%E6%B0%94-report.md")
    assert "**北京晴。** [1, 2]上海有雨。\n\n## Sources\n\n1. [" in response.text
    html = render_markdown(response.text)
    assert re.findall(r'href="([^"]*)"', html) == ["https://a.example/a%20b%3E)%0A"]
    assert " ".join(TITLE.split()) in text_of(html)


def test_a_long_list_folds_but_places_stay_in_view(bench, upstream):
    pages = [{"web": {"uri": f"https://a.example/{number}", "title": f"Page {number}"}} for number in range(10)]
    upstream.stream(grounded(*pages, {"maps": {"uri": "https://maps.example/1", "title": "Tea house"}}))
    in_view, folded = bench.ask("Hi").text.split("4 more sources")
    assert in_view.index("1 Tea house · Google Maps") < in_view.index("7 Page 5")
    assert "Page 6" in folded


def test_suggestions_are_served_unaltered_sandboxed_and_to_the_asker_alone(bench, server, upstream):
    upstream.stream(grounded(*HOSTILE, searchEntryPoint={"renderedContent": SUGGESTIONS}))
    reply = bench.ask("Hi")
    url = re.search(r'<iframe[^>]* src="([^"]*)"', reply.html)[1]
    response = bench.http.get(url)
    assert SUGGESTIONS in response.text
    assert "chip" not in reply.html
    policy = response.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert policy.endswith("sandbox allow-popups allow-popups-to-escape-sandbox")

    server.create_user(name := f"{bench.username}-other", admin=True)
    with Workbench(server, name).http as other:
        assert other.get(url).status_code == other.get(f"/runs/{reply.id}/report/").status_code == 404


def test_tool_steps_show_their_gist_and_never_the_suggestions(bench, upstream):
    pages = [{"url": "https://a.example", "status": "paywall"}]
    mcp = {"name": "find", "server_name": "desk"}
    steps = [
        {"type": "google_search_call", "arguments": {"queries": ["tea", "茶"]}},
        {"type": "google_search_result", "result": [{"search_suggestions": SUGGESTIONS}]},
        {"type": "url_context_result", "result": pages},
        {"type": "file_search_call"},
        {"type": "mcp_server_tool_call", "arguments": {"order": "<i>7"}, **mcp},
        {"type": "mcp_server_tool_result", "result": "Held at the depot", **mcp},
        {"type": "code_execution_call", "arguments": {"code": "1 / 0"}},
        {"type": "code_execution_result", "result": "ZeroDivisionError", "is_error": True},
    ]
    usage = {
        **{"total_input_tokens": 1200, "total_output_tokens": 5},
        "input_tokens_by_modality": [{"modality": "text", "tokens": 80}, {"modality": "image", "tokens": 1120}],
        "grounding_tool_count": [{"type": "google_search", "count": 2}],
    }
    upstream.answer({"id": "i", "status": "completed", "steps": steps, "usage": usage})
    reply = bench.ask("Hi", protocol="interactions", stream="")
    for words in [
        *("Google Search tea · 茶", "https://a.example (Behind a paywall)", "File search", "desk / find order: <i>7"),
        *("desk / find answered Held at the depot", "1 / 0", "The code failed ZeroDivisionError"),
    ]:
        assert words in reply.text
    assert "chip" not in reply.html
    details = text_of(bench.page(f"/runs/{reply.id}/details/"))
    assert "1,120 image · 80 text" in details
    assert "Used 2 times" in details
