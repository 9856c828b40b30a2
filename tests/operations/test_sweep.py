import os
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from playground.conversations.models import FirstDraft, Lane, Seat
from playground.datasets.models import CellFile, Dataset
from playground.evaluations.models import Evaluation
from playground.files.models import Attachment
from playground.files.store import store_generated
from playground.gateway.models import Capture, Token
from playground.operations.deleting.sweeping import Swept, sweep
from playground.operations.models import StrayThread
from playground.prompts.models import Prompt
from playground.runs.models import Thread, TurnFile
from tests.support.shared_conversation import add_prompt, add_reply

LONG_AGO = timezone.now() - timedelta(days=8)


@pytest.fixture
def folder(transactional_db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


def stored(folder):
    return {path.read_text() for path in folder.rglob("*") if path.is_file()}


def put(folder, path, text, is_old=True):
    (folder / path).parent.mkdir(exist_ok=True)
    (folder / path).write_text(text)
    if is_old:
        os.utime(folder / path, (0, 0))


def test_only_what_nothing_holds_is_removed(folder, shared, owner, capsys):
    held = {"turn", "seat", "lane", "first draft", "version", "dataset", "evaluation", "call", "recent"}
    files = {name: store_generated(owner.pk, name.encode(), "text/plain") for name in {*held, "unsent", "stray"}}
    Attachment.objects.exclude(pk=files["recent"].pk).update(created_at=LONG_AGO)
    Seat.objects.update(draft={"attachments": [str(files["seat"].pk)]})
    Lane.objects.update(draft={"attachments": [str(files["lane"].pk)]})
    FirstDraft.objects.create(owner=owner, draft={"attachments": [str(files["first draft"].pk)]})
    version = Prompt.objects.create(owner=owner).versions.create(number=1, settings={}, turns=[])
    version.attachments.add(files["version"])
    CellFile.objects.create(dataset=Dataset.objects.create(owner=owner), attachment=files["dataset"])
    turns = {name: add_prompt(Thread.objects.create(), None, owner) for name in ("evaluation", "call", "stray")}
    Evaluation.objects.create(owner=owner, thread=turns["evaluation"].thread)
    token = Token.objects.create(owner=owner)
    run = add_reply(turns["call"]).run
    Capture.objects.create(run=run, owner=owner, token=token, field_order=[], had_secrets=False, expires_at=LONG_AGO)
    for name, turn in (turns | {"turn": shared.prompt}).items():
        TurnFile.objects.create(turn=turn, attachment=files[name])
    put(folder, f"aa/{'a' * 64}", "orphan")
    put(folder, f"bb/{'b' * 64}.clean", "orphaned copy")
    put(folder, "bb/tmp1_x.partial", "cut short")
    put(folder, f"cc/{'c' * 64}", "being stored", is_old=False)
    put(folder, "cc/notes.txt", "not ours")
    put(folder, f"{files['turn'].digest[:2]}/{files['turn'].digest}.clean", "copy in use")
    before = stored(folder)

    call_command("sweep", dry_run=True, force=True)
    assert "Would remove: 0 threads, 1 uploads and 3 other" in capsys.readouterr().out
    assert (stored(folder), StrayThread.objects.count()) == (before, 0)

    assert sweep(force=True) == Swept(uploads=1, files=3)
    assert stored(folder) == held | {"stray", "being stored", "not ours", "copy in use"}
    StrayThread.objects.update(seen_at=LONG_AGO)
    assert sweep() == Swept(threads=1, uploads=1)
    assert stored(folder) == held | {"being stored", "not ours", "copy in use"}
    assert (Thread.objects.count(), Attachment.objects.count()) == (3, len(held))


def test_a_thread_that_finds_its_owner_is_spared(folder, owner):
    thread = Thread.objects.create()
    sweep()
    StrayThread.objects.update(seen_at=LONG_AGO)
    owner.conversations.create(thread=thread)

    assert (sweep(), Thread.objects.count(), StrayThread.objects.count()) == (Swept(), 1, 0)


def test_another_databases_files_go_only_by_force_however_few_they_are(folder, owner):
    put(folder, f"aa/{'a' * 64}", "theirs")
    put(folder, "aa/tmp1_x.partial", "cut short")
    for name in ("one", "two", "three"):
        store_generated(owner.pk, name.encode(), "text/plain")

    assert (sweep(), stored(folder)) == (Swept(files=1, doubted_files=1), {"theirs", "one", "two", "three"})
    assert (sweep(force=True), stored(folder)) == (Swept(files=1), {"one", "two", "three"})
