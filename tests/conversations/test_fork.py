import io
import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from playground.comments.discussions import start_discussion
from playground.connections.models import Connection
from playground.conversations.deleting import delete_conversation
from playground.conversations.forking import fork_conversation
from playground.conversations.lanes import change_draft, place_of
from playground.conversations.models import Conversation
from playground.files.store import store_upload
from playground.gemini.generate.history import contents_of
from playground.gemini.prompts import inline_part
from playground.gemini.protocols import read_reply
from playground.gemini.seam import Message
from playground.runs.copies import copied_draft, with_file_ids
from playground.runs.events import Progress, unpack
from playground.runs.models import EventBatch, EventLog, Run, Spending, Turn, TurnFile
from tests.support.files import image
from tests.support.shared_conversation import add_prompt, add_reply, events_of
from tests.support.upstream import chunk


def everything_in(conversation):
    runs = Run.objects.filter(turn__thread=conversation.thread_id)
    logs = [unpack(log.packed) for log in EventLog.objects.filter(run__in=runs)]
    place = place_of(conversation.owner, conversation)
    return repr([list(conversation.thread.turns.values()), list(runs.values()), logs, place.draft])


def newest(conversation):
    return conversation.thread.turns.order_by("pk").last()


def test_a_fork_is_private_and_has_every_branch_with_its_authors(shared, owner):
    add_reply(add_prompt(shared.thread, shared.reply, shared.viewer, "Left"))
    add_reply(add_prompt(shared.thread, shared.reply, owner, "Right"))
    start_discussion(owner, shared.reply, "A remark")

    page = shared.as_viewer.post(f"/conversations/{shared.conversation.pk}/fork/", follow=True)

    fork = Conversation.objects.get(owner=shared.viewer, team=None, title="Fork of Plans")
    assert "Hi there" in page.text
    shape = ["author", "content", "parent__content", "created_at"]
    assert list(fork.thread.turns.order_by("pk").values(*shape)) == list(
        shared.thread.turns.order_by("pk").values(*shape)
    )
    assert not fork.thread.turns.filter(parent__thread=shared.thread).exists()
    assert not fork.discussions.exists()
    assert not Spending.objects.exists()
    assert shared.as_owner.get(fork.get_absolute_url()).status_code == 404


def test_a_signature_goes_back_on_the_same_part_after_a_fork(shared, owner):
    parts = [
        {"text": "a"},
        {"functionCall": {"name": "f", "args": {"search_suggestions": 1}}, "thoughtSignature": "QUJD"},
    ]
    add_reply(add_prompt(shared.thread, shared.reply, owner), chunk(*parts, finish="STOP"))

    content = newest(fork_conversation(shared.viewer, shared.conversation)).content

    assert contents_of([Message("model", content, answered_calls=frozenset([0]))])[0]["parts"] == parts


def test_a_fork_outlives_the_original_and_its_owner(shared, owner, django_capture_on_commit_callbacks):
    picture = store_upload(owner, "red.png", io.BytesIO(image()))
    part = inline_part(picture.pk, "image/png")
    prompt = add_prompt(shared.thread, shared.reply, owner, parts=[part])
    for turn in prompt, add_reply(prompt, chunk(part, finish="STOP")):
        TurnFile.objects.create(turn=turn, attachment=picture)

    fork = fork_conversation(shared.viewer, shared.conversation)
    with django_capture_on_commit_callbacks(execute=True):
        delete_conversation(shared.conversation)
    owner.delete()

    copy = shared.viewer.attachments.get()
    assert everything_in(fork).count(str(copy.pk)) == 3
    assert copy.uses.count() == 2
    assert shared.as_viewer.get(copy.get_absolute_url()).content == image()
    assert "Hi there" in shared.as_viewer.get(fork.get_absolute_url()).text


def test_nothing_that_is_bound_to_the_sender_leaves_with_a_fork(shared, owner):
    hooks = {"webhook_config": {"uris": ["https://MARKER.example"]}, "labels": {"kept": "1"}}
    server = {"type": "mcp_server", "name": "desk", "url": "https://desk.example", "secret": "MARKER"}
    search = {"type": "google_search_result", "result": [{"search_suggestions": "MARKER"}]}
    answer = {"type": "model_output", "content": [{"type": "text", "text": "Found"}]}
    interaction = {
        "id": "MARKER",
        "environment_id": "MARKER",
        "status": "completed",
        "steps": [search, answer],
        **hooks,
    }
    add_reply(
        add_prompt(shared.thread, shared.reply, owner),
        chunk({"text": "Sure"}, finish="STOP", groundingMetadata={"searchEntryPoint": {"renderedContent": "MARKER"}}),
    )
    add_reply(
        add_prompt(shared.thread, shared.reply, owner),
        {"event_type": "interaction.status_update", "interaction_id": "MARKER", "status": "in_progress"},
        {"event_type": "interaction.completed", "interaction": interaction},
        protocol="interactions",
        connection=Connection.objects.create(owner=owner, name="Own", base_url="https://own.example"),
        settings={
            "model": "m",
            "protocol": "interactions",
            "webhook_uris": ["MARKER"],
            "tools": [server],
            "extra": hooks,
        },
        request={"url": "https://MARKER.example", "body": {"previous_interaction_id": "MARKER", **hooks}},
        upstream_ids=["MARKER"],
        upstream_id="MARKER",
        stored_under="MARKER",
    )
    typed = {"extra": json.dumps(hooks), "mcp_servers": json.dumps([server]), "temperature": "0"}
    change_draft(place_of(owner, shared.conversation), typed)
    change_draft(place_of(shared.viewer, shared.conversation), {"webhook_uris": "MARKER"})

    fork = fork_conversation(shared.viewer, shared.conversation)

    assert "MARKER" not in everything_in(fork)
    turn, draft = newest(fork), place_of(shared.viewer, fork).draft
    assert (turn.run.connection, turn.run.settings["extra"]) == (None, {"labels": {"kept": "1"}})
    assert (draft["temperature"], json.loads(draft["extra"])) == ("0", {"labels": {"kept": "1"}})
    replayed = Progress("interactions", unpack(turn.run.log.packed)).fold.reply
    assert (
        replayed.leading.blocks[-1].text == read_reply("interactions", turn.content).leading.blocks[-1].text == "Found"
    )
    assert shared.as_viewer.get(f"/runs/{turn.pk}/details/").status_code == 200
    own = newest(fork_conversation(owner, shared.conversation))
    assert own.run.connection.name == "Own"
    assert read_reply("interactions", own.content).leading.grounding.suggestions == ["MARKER"]


def test_a_running_reply_is_copied_as_interrupted_with_its_words_so_far(shared, owner):
    running = add_reply(add_prompt(shared.thread, shared.reply, owner), status="running")
    Turn.objects.filter(pk=running.pk).update(content={})
    EventBatch.objects.create(run_id=running.pk, events=events_of(chunk({"text": "So far"})))

    turn = newest(fork_conversation(shared.viewer, shared.conversation))

    assert turn.run.status == "interrupted"
    assert shared.as_viewer.get(f"/runs/{turn.pk}/text/0/").text == "So far"


def test_more_turns_take_no_more_queries(shared, owner):
    def queries():
        with CaptureQueriesContext(connection) as made:
            fork_conversation(shared.viewer, shared.conversation)
        return len(made)

    for _ in range(2):
        add_reply(add_prompt(shared.thread, shared.reply, owner))
    before = queries()
    for _ in range(10):
        add_reply(add_prompt(shared.thread, shared.reply, owner))
    assert queries() == before


def test_unfinished_extra_json_is_kept_unless_it_names_a_webhook():
    assert copied_draft({"extra": '{"labels": '}) == {"extra": '{"labels": '}
    assert copied_draft({"extra": '{"webhookConfig": {"uris": ["https://'}) == {}


def test_a_reference_that_is_quoted_in_a_text_is_not_rewritten():
    old, new = "0" * 36, "1" * 36
    quoted = json.dumps({"text": json.dumps({"attachment": old})})
    assert with_file_ids(quoted, {old: new}) == quoted
