import pytest
from django.core.exceptions import ValidationError

from playground.audit.models import Entry
from playground.connections.access import default_connection, usable_connections
from playground.connections.models import Connection, Source
from playground.gemini.settings import Settings
from playground.runs.jobs import Prompt, prepare_job
from playground.teams import members
from playground.teams.models import Membership, Role
from playground.webhooks.models import Webhook
from tests.support.team_connections import TEAM_KEY

FORM = {"name": "Shared", "base_url": "https://gateway.example", "key": "", "version": "v1beta", "auth": "header"}


def save(client, user, path, **fields):
    client.force_login(user)
    return client.post(path, FORM | fields)


def test_only_the_owner_and_editors_have_it(shared, owner, editor, outsider, administrator):
    assert [list(usable_connections(user)) for user in (owner, editor)] == [[shared], [shared]]
    members.change_role(owner, shared.team_id, editor.pk, Role.VIEWER)
    assert not any(usable_connections(user) for user in (editor, outsider, administrator))


def test_a_personal_connection_is_the_default_before_a_teams(editor, shared):
    assert default_connection(editor) == shared
    own = Connection.objects.create(owner=editor, name="Mine")
    Connection.objects.create(team=shared.team, name="Newer")
    assert default_connection(editor) == own


def test_an_editor_sees_its_team_but_cannot_manage_it_or_see_the_key(client, shared, editor):
    client.force_login(editor)
    pages = [client.get(path).text for path in ("/connections/", "/", f"/teams/{shared.team_id}/")]
    assert "Team: Research" in pages[0]
    assert "Shared · Research" in pages[1]
    assert "Shared" in pages[2]
    assert not any("wxyz" in page for page in pages)
    for path in ("", "delete/", "test/", "models/edit/?model=x"):
        assert client.post(f"/connections/{shared.pk}/{path}", FORM).status_code == 404
    assert client.post(f"/connections/new/{shared.team_id}/", FORM).status_code == 404


def test_a_new_owner_needs_the_key_to_change_the_address(client, shared, owner, editor):
    members.hand_over(owner, shared.team_id, editor.pk)
    response = save(client, editor, f"/connections/{shared.pk}/", base_url="https://other.example")
    assert "type the key again" in response.text
    assert Connection.objects.get().base_url == shared.base_url
    assert save(client, owner, f"/connections/{shared.pk}/").status_code == 404


def test_trust_comes_neither_with_a_member_nor_with_a_hand_over(client, team, owner, administrator):
    def is_trusted():
        return Connection.objects.get().is_trusted()

    Membership.objects.create(team=team, user=administrator, role=Role.EDITOR)
    save(client, owner, f"/connections/new/{team.pk}/", key=TEAM_KEY)
    edit = f"/connections/{Connection.objects.get().pk}/"
    assert not is_trusted()
    members.hand_over(owner, team.pk, administrator.pk)
    save(client, administrator, edit, name="Renamed")
    assert not is_trusted()
    save(client, administrator, edit, key=TEAM_KEY)
    assert is_trusted()
    members.hand_over(administrator, team.pk, owner.pk)
    assert not is_trusted()


def test_an_editor_names_only_allowed_resources(shared, owner, editor):
    settings = Settings(extra={"cachedContent": "cachedContents/x"})
    with pytest.raises(ValidationError, match="team's owner"):
        prepare_job(editor, shared, settings, None, Prompt("Hi"))
    prepare_job(owner, shared, settings, None, Prompt("Hi"))
    shared.allowed_resources = "cachedContents/x"
    prepare_job(editor, shared, settings, None, Prompt("Hi"))


def test_guests_and_webhooks_need_the_owners_tick(client, shared, owner, editor):
    assert not shared.takes_guests_of(editor)
    assert not shared.takes_webhooks_from(editor)
    assert not Connection(source=Source.ENVIRONMENT).takes_guests_of(editor)
    assert Connection(owner=editor).takes_guests_of(editor)
    save(client, owner, f"/connections/{shared.pk}/", allows_guests="on", allows_webhooks="on")
    shared.refresh_from_db()
    assert shared.takes_guests_of(editor)
    assert shared.takes_webhooks_from(editor)


def test_a_leavers_webhook_no_longer_reaches_the_key(shared, owner, editor):
    for user in (owner, editor):
        Webhook.objects.create(owner=user, connection=shared, uri="https://hooks.example")
    members.leave(editor, shared.team_id)
    assert [webhook.owner for webhook in Webhook.objects.all() if not webhook.can_be_changed] == [editor]


def test_an_error_does_not_give_away_the_ends_of_the_key(shared):
    said = shared.endpoint().scrub_error("Received sk-...wxyz, or sk-team****wxyz. Wait... see **docs** or sk-...abcd")
    assert said == "Received [key hidden], or [key hidden]. Wait... see **docs** or sk-...abcd"


@pytest.mark.parametrize("is_teams", [True, False])
def test_key_changes_are_audited_without_secrets(client, team, owner, is_teams):
    save(client, owner, f"/connections/new/{team.pk}/" if is_teams else "/connections/new/", key=TEAM_KEY)
    edit = f"/connections/{Connection.objects.get().pk}/"
    save(client, owner, edit, name="Renamed")
    save(client, owner, edit, base_url="https://other.example/private-path", key=TEAM_KEY)
    client.post(f"{edit}delete/")
    entries = Entry.objects.order_by("pk")
    kinds = [entry.action.removeprefix("connection.") for entry in entries]
    assert kinds == ["created", "address", "key_replaced", "deleted"]
    assert {entry.team_id for entry in entries} == {team.pk if is_teams else None}
    assert not any(secret in str(entry.details) for entry in entries for secret in ("wxyz", "private-path"))
