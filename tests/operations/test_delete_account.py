import json
import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from playground.accounts.models import User
from playground.audit.models import Entry
from playground.conversations.models import Conversation
from playground.datasets.models import CellFile, Dataset
from playground.evaluations.models import Evaluation
from playground.files.store import store_generated
from playground.operations.deleting import accounts
from playground.operations.models import Erasure
from playground.prompts.models import Prompt
from playground.runs.models import Thread
from playground.search.indexing import index_some
from playground.search.models import Passage
from tests.support.api import new_token
from tests.support.links import Shared
from tests.support.server import PASSWORD
from tests.support.shared_conversation import add_prompt, client_of
from tests.support.teammates import Teammates
from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import eventually


def path_for(user):
    return reverse("delete_account", args=[user.pk])


def test_all_that_is_private_goes_and_a_teammates_conversation_stays_whole(server, bench, upstream):
    upstream.say("The owner's answer")
    bench.ask("The owner's question")
    team = Teammates(bench)
    team.share()
    leaver = team.member("leaver").connect_to(upstream.url, name="Zanzibar line")
    [(user_id,)] = server.sql("SELECT id FROM accounts_user WHERE username = ?", leaver.username)
    upstream.say("A shared answer")
    added = leaver.ask("A shared question", attachments=leaver.upload("shared.txt", b"For the team"))
    leaver.start_over()
    upstream.say("Zanzibar it is")
    leaver.ask("Zanzibar?", attachments=leaver.upload("zanzibar.txt", b"Zanzibar, in a file"))
    leaver.upload("unsent.txt", b"Zanzibar, unsent")
    assert "Zanzibar" in leaver.page("/search/results/?q=zanzibar")
    link, token = Shared(leaver), new_token(leaver.http, "Zanzibar line")
    upstream.stream(chunk("Zanzi"), PAUSE)
    leaver.showing(running := leaver.start("More"), "Zanzi")

    with leaver.socket() as socket:
        socket.send(json.dumps({"watch": running}))
        socket.recv(30)
        assert leaver.http.post(f"/accounts/people/{user_id}/delete/", data={"password": PASSWORD}).status_code == 302
        with pytest.raises(ConnectionClosed):
            all(iter(lambda: socket.recv(30), None))

    assert upstream.asked[-1].hung_up.wait(30)
    assert link.get().status_code == 404
    with server.client() as stranger:
        called = stranger.post("/v1beta/models/m:generateContent", json={}, headers={"x-goog-api-key": token})
    assert called.status_code == 401
    eventually(lambda: server.sql("SELECT 1 FROM runs_spending WHERE run_id = ?", running))
    assert server.sql("SELECT user_id FROM runs_spending WHERE run_id = ?", added.id) == [(None,)]
    for table in server.tables():
        if not table.startswith("search_index"):
            assert "zanzibar" not in str(server.sql(f"SELECT * FROM {table}")).lower(), table
    files = [path.read_bytes() for path in (server.data_dir / "files").rglob("*") if path.is_file()]
    assert not [content for content in files if b"Zanzibar" in content]

    bench.position["tip"] = added.id
    upstream.say("Carrying on")
    assert bench.ask("And then?").status == "complete"
    page = bench.page()
    assert "A shared answer" in page
    assert leaver.username not in page
    assert bench.page(re.search(r"/files/[\w-]{36}/", page)[0]) == "For the team"
    team.close()


def test_an_administrator_deletes_what_is_private_and_not_what_a_team_has(
    transactional_db, shared, administrator, settings, tmp_path
):
    settings.MEDIA_ROOT, user = tmp_path, shared.viewer
    for team, words in [(None, b"private"), (shared.team, b"the team's")]:
        version = Prompt.objects.create(owner=user, team=team).versions.create(number=1, settings={}, turns=[])
        version.attachments.add(store_generated(user.pk, words + b" prompt", "text/plain"))
        file = store_generated(user.pk, words + b" cell", "text/plain")
        CellFile.objects.create(dataset=Dataset.objects.create(owner=user, team=team), attachment=file)
        Evaluation.objects.create(owner=user, team=team, thread=Thread.objects.create())
    client = client_of(administrator)
    assert "not the account" in client.post(path_for(user), {"name": "owner"}).text

    assert client.post(path_for(user), {"name": "viewer"}).status_code == 302

    for model in (Prompt, Dataset, Evaluation):
        assert list(model.objects.values_list("owner", "team")) == [(None, shared.team.pk)]
    left = {path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert left == {b"the team's prompt", b"the team's cell"}
    entry = Entry.objects.get(action="account.deleted")
    assert (entry.actor, entry.details) == (administrator, {"user": "viewer"})
    assert shared.as_viewer.get("/").status_code == 302
    assert "Deleted account" not in client.get(reverse("accounts:administration")).text
    assert client.post(reverse("accounts:change_person", args=[user.pk]), {"change": "reactivate"}).status_code == 404
    assert User.objects.create_user("viewer")


def test_an_owner_the_last_administrator_and_a_wrong_password_are_refused(shared, owner, administrator, outsider):
    for user, password, words in [
        (owner, PASSWORD, "handed over or deleted first: Research."),
        (administrator, PASSWORD, "only active administrator"),
        *[(outsider, "a guess", "not your password")] * 5,
        (outsider, PASSWORD, "Too many"),
    ]:
        assert words in client_of(user).post(path_for(user), {"password": password, "name": user.username}).text

    assert not User.objects.filter(is_active=False)


def test_a_deletion_that_was_cut_short_is_finished(db, outsider, monkeypatch):
    conversation = outsider.conversations.create(thread=Thread.objects.create(), title="Private")
    add_prompt(conversation.thread, None, outsider)
    index_some()
    with monkeypatch.context() as crashing:
        crashing.setattr(accounts, "_erase", lambda user: None)
        accounts.delete_account(outsider, outsider)
    assert Passage.objects.exists()
    Erasure.objects.update(asked_at=timezone.now() - timedelta(minutes=6))

    accounts.finish_erasures()

    assert [model.objects.count() for model in (Conversation, Thread, Passage, Erasure)] == [0, 0, 0, 0]
