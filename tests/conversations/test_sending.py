from concurrent.futures import ThreadPoolExecutor

from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import Workbench


def test_the_same_submission_twice_is_one_run(bench, upstream):
    upstream.say("Hi")
    values = {**bench.form, **bench.position, "prompt": "Hello"}
    with ThreadPoolExecutor() as threads:
        responses = list(threads.map(lambda _: bench.http.post("/run/", data=values), range(4)))
    tips = {response.text.split('name="tip" value="')[1].split('"')[0] for response in responses}
    assert len(tips) == 1
    bench.ended(int(tips.pop()))
    assert len(upstream.asked) == 1


def test_a_prompt_from_a_stale_tab_makes_a_branch_and_loses_nothing(bench, upstream):
    for text in ("First", "From this tab", "From the stale tab"):
        upstream.say(text)
    first = bench.ask("One")
    second = bench.ask("Two")
    bench.ask("Other", tip=first.id)
    assert [content["parts"][0]["text"] for content in upstream.last_body["contents"]] == ["One", "First", "Other"]
    assert "2 / 2" in bench.page()
    assert bench.raw_text(second.id) == "From this tab"


def test_a_prompt_waits_for_the_running_reply(bench, upstream):
    upstream.stream(chunk("So far"), PAUSE)
    bench.start("One")
    assert "still running" in bench.refusal("Two", "prompt")
    assert 'data-badge="running"' in bench.page("/")
    upstream.resume()


def test_a_draft_survives_valid_or_not_and_is_cleared_only_when_accepted(bench, upstream):
    bench.post("/draft/", prompt="\nHalf a thought", temperature="warm", changed=["prompt", "temperature"])
    bench.refusal("\nHalf a thought", "temperature", temperature="warm")
    page = bench.page("/")
    assert "\n\nHalf a thought</textarea>" in page
    assert 'value="warm"' in page

    upstream.say("Hi")
    bench.ask("A whole thought", model="my-model", temperature="1")
    assert "thought</textarea>" not in bench.page("/") + bench.page()
    assert 'name="temperature" value="1"' in bench.page()


def test_a_new_conversation_starts_from_the_last_connection_and_model(bench, upstream):
    assert 'value="gemini-3.5-flash"' in bench.page("/")
    bench.choose("Sandbox").ask("Hello [sandbox: rate=0]", model="gemini-3.8-flash", temperature="1")
    page = bench.page("/")
    assert 'value="gemini-3.8-flash"' in page
    assert f'value="{bench.form["connection"]}" selected' in page
    assert 'name="temperature" value' not in page


def test_a_shared_key_does_not_open_its_projects_files(server, username):
    bench = Workbench(server, username).choose("Sandbox")
    assert "others share" in bench.refusal("Hi", "prompt", extra='{"cached_content": "cachedContents/theirs"}')


def test_an_abandoned_choice_of_model_yields_to_a_newer_run(bench, upstream):
    for text in ("One", "Two"):
        upstream.say(text)
    bench.ask("First")
    bench.post("/draft/", tip="", model="abandoned", changed="model")
    assert 'value="abandoned"' in bench.page("/")
    bench.ask("Second", model="newer")
    assert 'value="newer"' in bench.page("/")
