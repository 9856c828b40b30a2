import copy
import io
import json
import random
import zipfile

import pytest

from playground.conversations.models import Conversation
from playground.files.models import Attachment, Content
from playground.files.store import store_upload
from playground.runs.models import Run, Thread
from playground.transfer.archive.checking import checked_conversation
from playground.transfer.archive.reading import recognises
from playground.transfer.document import UnreadableError
from playground.transfer.markdown.writing import Transcript
from tests.support.archives import VERSION_1, described, edited, entries, exported, restored, without_manifest, zipped
from tests.support.shared_conversation import client_of

ARCHIVE = VERSION_1.read_bytes()
CONVERSATION = next(name for name in entries(ARCHIVE) if name.startswith("conversations/"))
ABSENT = object()
ODD_VALUES = [ABSENT, None, True, -1, 2, 10**30, 1.5, float("nan"), "", "a\0\ud83d<", "user", [], [[]], ["a"], [{}], {}]
ODD_VALUES += [{"a": None}]


def changed(*path, to):
    def change(conversation):
        for step in path[:-1]:
            conversation = conversation[step]
        conversation[path[-1]] = to

    return edited(ARCHIVE, change)


def with_files(change):
    return zipped(
        {name: change(data) if name.startswith("files/") else data for name, data in entries(ARCHIVE).items()}
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (changed("version", to=2), "version 2, and this server reads up to 1. Ask its administrator to update"),
        (changed("turns", 0, "parent", to=3), "turns[0].parent must be the id of an earlier turn"),
        (changed("turns", 1, "run", "tokens", "input", to=-1), "turns[1].run.tokens.input must be between"),
        (changed("turns", 3, "run", "settings", "temperature", to="hot"), "settings.temperature has the wrong type"),
        (changed("turns", 0, "files", to=[]), "refers to a file that is not among the turn's own"),
        (changed("files", 1, "uri", to="javascript:alert(1)"), "files[1].uri must start with https://"),
        (changed("files", 0, "sha256", to="../x"), "64 hexadecimal digits"),
        (changed("files", 2, "sha256", to="0" * 64), "is missing: the zip has no files/000"),
        (with_files(lambda data: data.replace(b"Later", b"Never")), "has changed since it was exported"),
        (zipped(entries(ARCHIVE) | {"conversations/z.json": "{\n"}), "z.json: This is not valid JSON"),
        (zipped(entries(ARCHIVE) | {"../outside": ""}), "leads out of its folder"),
        (zipped(entries(ARCHIVE) | {"files/bomb": bytes(64 * 2**20)}), "unpacks to over 250 times its size"),
        (zipped(entries(ARCHIVE), zipfile.ZIP_BZIP2), "unusual compression"),
        (ARCHIVE[: len(ARCHIVE) // 2], "damaged or cut short"),
        (entries(ARCHIVE)["manifest.json"], "only the manifest"),
        (json.dumps(described(ARCHIVE)).encode(), "photo.png, that its JSON does not hold"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause_and_leaves_nothing(owner, media, django_capture_on_commit_callbacks, data, cause):
    with django_capture_on_commit_callbacks(execute=True), pytest.raises(UnreadableError) as refusal:
        restored(owner, data)

    assert cause in refusal.value.cause
    assert not any(model.objects.exists() for model in (Conversation, Thread, Attachment, Content))
    assert not [path for path in media.rglob("*") if path.is_file()]


def test_an_archive_that_was_unzipped_edited_and_zipped_again_reads_the_same(owner):
    again = {"__MACOSX/My export/conversations/._1.json": b"\0\5", "My export/": b"", "My export/.DS_Store": b"\0"}
    for name, data in entries(ARCHIVE).items():
        if name.endswith(".json"):
            data = json.dumps(json.loads(data), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
        again[f"My export/{name}".replace("/", "\\")] = data

    clean, other = (exported(owner, *restored(owner, data)) for data in (ARCHIVE, zipped(again)))

    assert described(other) | {"active_at": ""} == described(clean) | {"active_at": ""}
    assert without_manifest(other).keys() == without_manifest(clean).keys()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_one_conversation_without_files_needs_no_zip(shared, owner, encoding):
    alone = described(exported(owner, shared.conversation))

    [copy] = restored(owner, json.dumps(alone, indent=1, sort_keys=encoding == "utf-8").encode(encoding))

    assert "Hi there" in shared.as_owner.get(copy.get_absolute_url()).text


def test_other_formats_are_left_to_their_readers():
    quoting = json.dumps({"contents": [{"format": "gemini-playground"}]}).encode()
    assert not any(recognises(io.BytesIO(data)) for data in (b"", quoting, zipped({"manifest.json": "{}"})))


def test_an_archive_reaches_nothing_of_another_user(owner, outsider):
    theirs = store_upload(outsider, "secret.txt", io.BytesIO(b"Theirs"))
    text = json.dumps(described(ARCHIVE)).replace(described(ARCHIVE)["files"][0]["id"], str(theirs.pk))
    claims = json.loads(text.replace('"needs-action"', '"running"'))
    claims["turns"][3]["run"]["settings"] |= {"webhook_uris": ["x"], "tools": [{"type": "mcp_server", "secret": "x"}]}

    [copy] = restored(owner, edited(ARCHIVE, lambda conversation: conversation.update(claims)))

    assert not theirs.uses.exists()
    assert str(theirs.pk) not in repr(list(copy.thread.turns.values()))
    assert not copy.thread.turns.filter(author=outsider).exists()
    assert not Run.objects.filter(status="running").exists()
    assert "'x'" not in repr(list(Run.objects.values("settings")))
    with pytest.raises(UnreadableError, match="is missing"):
        restored(owner, changed("files", 0, "sha256", to=theirs.digest))


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def with_a_change(conversation, chance):
    """Anywhere, the JSON inside an event's text included."""
    conversation = copy.deepcopy(conversation)
    holder, key = chance.choice(list(places_in(conversation)))
    if isinstance(holder[key], str) and holder[key].endswith("}") and holder[key] != "{}":
        holder[key] = json.dumps(with_a_change(json.loads(holder[key]), chance))
    elif (value := chance.choice(ODD_VALUES)) is ABSENT:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(value)
    return conversation


def pages_of(conversation):
    yield from (conversation.get_absolute_url(), f"{conversation.get_absolute_url()}present/")
    for turn in conversation.thread.turns.all():
        yield from (f"/turns/{turn.pk}/edit/", f"{conversation.get_absolute_url()}present/{turn.pk}/steps/{turn.pk}")
        if turn.role == "model":
            yield from (f"/runs/{turn.pk}/{view}/" for view in ("details", "request", "timeline", "calls"))
    yield f"/turns/{turn.pk}/tree/"


@pytest.mark.parametrize("seed", range(3))
def test_a_hand_edited_archive_is_refused_or_opens_everywhere(owner, seed):
    chance, conversation = random.Random(seed), described(ARCHIVE)
    for _ in range(40):
        attempt = with_a_change(conversation, chance)
        try:
            checked_conversation(owner, copy.deepcopy(attempt))
        except UnreadableError:
            continue
        conversation = attempt

    [stored] = restored(owner, zipped(entries(ARCHIVE) | {CONVERSATION: json.dumps(conversation)}))

    client = client_of(owner)
    assert client.get(stored.get_absolute_url()).status_code == 200
    assert all(client.get(url).status_code < 500 for url in pages_of(stored))
    assert b"".join(Transcript(owner, stored).pieces())
    assert restored(owner, exported(owner, stored))
