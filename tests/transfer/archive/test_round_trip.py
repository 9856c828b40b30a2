import json
import re

from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from playground.conversations.lanes import place_of, places_of, start_lane
from playground.conversations.models import Conversation
from playground.files.models import Attachment
from playground.files.store import store_generated
from playground.gemini.prompts import inline_part
from playground.runs.models import EventBatch, Run, Spending, Thread
from tests.support import interactions
from tests.support.archives import (
    GROUNDING,
    SIGNED_CALL,
    VERSION_1,
    connection_of,
    entries,
    exported,
    hold,
    one_of_everything,
    restored,
    without_manifest,
)
from tests.support.function_calls import answer, ask_for_calls, next_reply
from tests.support.shared_conversation import add_prompt, add_reply, client_of, events_of
from tests.support.upstream import chunk, error

TEXT = st.text(st.sampled_from('a "\\\n\0\ud83d\u2028天😀`$<'), max_size=8)
OBJECTS = st.dictionaries(
    TEXT, st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT, max_size=3
)
EXCHANGES = st.fixed_dictionaries(
    {
        "after": st.integers(0, 9),
        "text": TEXT,
        "arguments": OBJECTS,
        "file": st.none() | st.binary(min_size=1, max_size=3),
        "protocol": st.sampled_from(["generate", "interactions"]),
        "status": st.sampled_from(["complete", "needs-action", "stopped", "truncated"]),
        "origin": st.sampled_from(["", "written", "imported"]),
        "is_own": st.booleans(),
    }
)


def grown(owner, outsider, exchanges):
    thread, replies = Thread.objects.create(), [None]
    for each in exchanges:
        author, text, protocol = owner if each["is_own"] else outsider, each["text"], each["protocol"]
        files = [store_generated(author.pk, each["file"], "application/pdf")] if each["file"] else []
        parts = [inline_part(file.pk, file.mime_type) for file in files]
        prompt = hold(add_prompt(thread, replies[each["after"] % len(replies)], author, text, parts), *files)
        call = {"functionCall": {"name": "f", "args": each["arguments"]}, "thoughtSignature": text}
        response = chunk({"text": text}, call, finish="STOP")
        if protocol == "interactions":
            response = interactions.whole(interactions.output(interactions.text(text)))
        chosen = {"model": "m", "protocol": protocol, "system_instruction": text, "schema": each["arguments"]}
        fields = {"status": each["status"], "origin": each["origin"], "settings": chosen}
        replies.append(add_reply(prompt, response, protocol=protocol, **fields))
    conversation = Conversation.objects.create(owner=owner, thread=thread, title="Any")
    start_lane(conversation, replies[-1], {"seed": "0", "prompt": "a\0b", "connection": str(connection_of(owner).pk)})
    return conversation


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(exchanges=st.lists(EXCHANGES, min_size=1, max_size=5))
def test_export_import_export_changes_nothing(owner, outsider, exchanges):
    with transaction.atomic():
        first = exported(owner, grown(owner, outsider, exchanges))
        assert without_manifest(exported(owner, *restored(owner, first))) == without_manifest(first)
        transaction.set_rollback(True)


def test_one_of_everything_comes_back_whole(owner, outsider):
    first = exported(owner, one_of_everything(owner, outsider))

    [copy] = restored(owner, first)

    assert without_manifest(exported(owner, copy)) == without_manifest(first)
    assert not Spending.objects.exists()


def test_a_version_1_archive_always_opens(owner, outsider):
    [copy] = restored(owner, VERSION_1.read_bytes())

    prompt, call, results, last, other, failed, aside = copy.thread.turns.order_by("pk")
    assert (copy.title, copy.shelvings.get().shelf) == ("天气 / plans", "pinned")
    assert prompt.content["parts"][-1] == {"text": "Weather? a\0b \ud83d"}
    assert [link.attachment.options for link in prompt.files.all()] == [{"resolution": "low"}, {"start_seconds": 1.5}]
    assert json.dumps(call.content["candidates"][0]["content"]["parts"]) == json.dumps([SIGNED_CALL])
    assert call.run.verdicts["call-0-0"]["violations"] == [{"path": "$.z", "message": "Too small"}]
    assert (results.is_mocked, results.parent, other.parent, failed.run.failure["status"]) == (True, call, None, 503)
    assert list(last.run.settings["schema"]["properties"]) == ["reasoning", "answer"]
    assert (last.run.settings["temperature"], last.run.total_ms, float(last.run.cost)) == (0, 1500, 0.000012)
    assert (prompt.author, other.author, other.byline) == (owner, None, outsider.username)
    assert [(place.tip_id, place.draft["model"]) for place in places_of(owner, copy)] == [
        (last.pk, "m"),
        (aside.pk, "n"),
    ]
    draft = place_of(owner, copy).draft
    assert (draft["prompt"], draft["schema"]) == ("Unsent", '{"unfinished')
    assert Attachment.objects.get(pk=draft["attachments"][0], owner=owner).read() == b"Later"
    page = client_of(owner).get(copy.get_absolute_url()).text
    assert "Sunny." in page
    assert "outsider (imported)" in page


def test_a_viewer_takes_nothing_personal_of_a_teammate(shared, owner):
    server = {"type": "mcp_server", "name": "docs", "url": "https://mcp.example", "secret": "hidden-secret-id"}
    grounded = chunk({"text": "Sunny."}, finish="STOP")
    grounded["candidates"][0]["groundingMetadata"] = GROUNDING
    personal = {
        "settings": {"model": "m", "tools": [server], "webhook_uris": ["https://hidden.example"]},
        "request": {"url": "https://hidden.example", "body": {"previous_interaction_id": "hidden"}},
        "connection": connection_of(owner, "hidden"),
        "connection_name": "hidden",
        "upstream_ids": ["hidden"],
    }
    add_reply(shared.prompt, grounded, **personal)
    add_reply(shared.prompt, interactions.whole(id="hidden"), protocol="interactions", **personal)
    draft = {"prompt": "hidden", "mcp_servers": json.dumps([server]), "extra": '{"apiKey": "hidden"}'}
    shared.conversation.lanes.all().delete()
    start_lane(shared.conversation, shared.reply, draft | {"webhook_uris": "hidden"})

    text = b"".join(entries(exported(shared.viewer, shared.conversation)).values())

    assert b"Sunny." in text
    assert b"hidden" not in text
    assert b"suggestions" not in text
    assert b"suggestions" in b"".join(entries(exported(owner, shared.conversation)).values())


def test_a_running_reply_leaves_with_its_words_so_far(shared, owner):
    running = add_reply(shared.prompt, {}, status="running")
    EventBatch.objects.create(run_id=running.pk, events=events_of(chunk({"text": "So far"})))

    [copy] = restored(owner, exported(owner, shared.conversation))

    run = Run.objects.filter(turn__thread=copy.thread_id).latest("pk")
    assert run.status == "interrupted"
    assert "So far" in json.dumps(run.turn.content)


def test_a_signature_goes_back_after_an_export_and_an_import_and_the_key_is_in_no_export(bench, upstream):
    key = "a-key-for-the-fake-upstream"
    upstream.answer(error(400, f"Bad key {key}", {"key": key}), 400)
    bench.ask("Refused")
    ask_for_calls(bench, upstream, SIGNED_CALL)
    one = f"/conversations/{bench.position['conversation']}/export"
    archives = [bench.http.get(url).content for url in (f"{one}/json/", "/export/json/", "/export/markdown/")]
    for text in [*(b"".join(entries(each).values()) for each in archives), bench.http.get(f"{one}/markdown/").content]:
        assert b"Bad key" in text
        assert key.encode() not in text
        assert upstream.url.encode() not in text

    imported = bench.http.post("/import/", files={"uploads": ("export.zip", archives[0])}, follow_redirects=True)
    waiting = int(re.findall(r'data-run="(\d+)"', imported.text)[-1])
    assert imported.url.path != bench.url
    bench.position = {"conversation": imported.url.path.split("/")[2], "tip": waiting}
    upstream.say("Thanks")
    next_reply(bench, answer(bench, bench.snapshot(waiting), '{"sky": "clear"}'))

    assert upstream.last_body["contents"][-2]["parts"] == [SIGNED_CALL]
