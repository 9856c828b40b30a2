import pytest
from cryptography.fernet import Fernet
from django.urls import reverse

from playground.connections.models import Connection
from playground.connections.presets import PRESETS
from playground.connections.server_wide import SANDBOX_ID
from playground.gemini.errors import Kind, UpstreamError

KEY = "sk-typed-0123456789abcdef"
FORM = {"name": "Mine", "base_url": "https://llm.test", "key": KEY, "version": "v1beta", "auth": "header"}


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    client.force_login(owner)


def create(client, **changes):
    return client.post(reverse("connections:new"), FORM | changes)


def edit(client, connection, **changes):
    form = FORM | {"base_url": connection.base_url, "key": ""} | changes
    response = client.post(reverse("connections:edit", args=[connection.pk]), form)
    connection.refresh_from_db()
    return response


def test_saving_cleans_what_was_pasted_and_calls_nobody(client, upstream):
    create(client, name="", base_url=f"{upstream.url}/v1beta/", key=f"{KEY}\n", version="v1", auth="bearer")
    connection = Connection.objects.get()
    assert connection.name == "127.0.0.1"
    assert connection.endpoint().url("models") == f"{upstream.url}/v1/models"
    assert connection.endpoint().headers() == {"Authorization": f"Bearer {KEY}"}
    assert upstream.asked == []


def test_the_key_is_neither_stored_in_the_clear_nor_shown_again(client):
    create(client)
    assert KEY not in str(Connection.objects.values().get())
    for url in (reverse("connections:list"), reverse("connections:edit", args=[Connection.objects.get().pk])):
        page = client.get(url).text
        assert "Mine" in page
        assert KEY not in page


def test_a_failed_form_keeps_all_but_the_secrets(client):
    page = create(client, name="<Staging>", base_url="ftp://me:hunter2@llm.test/x?key=in-the-url").text
    assert 'value="&lt;Staging&gt;"' in page
    assert 'value="ftp://llm.test/x"' in page
    assert [secret for secret in (KEY, "hunter2", "in-the-url") if secret in page] == []


@pytest.mark.parametrize(
    ("field", "value"),
    [("key", "two words"), ("key", "k" * 5000), ("name", "a\x00"), ("base_url", ""), ("version", "v9"), ("auth", "")],
)
def test_bad_input_gets_an_error_beside_its_field(client, field, value):
    assert list(create(client, **{field: value}).context["form"].errors) == [field]
    assert not Connection.objects.exists()


def test_only_a_custom_address_may_go_without_a_key(client):
    assert "This service needs a key" in create(client, base_url=PRESETS["google"].base_url, key="").text
    create(client, key="")
    assert Connection.objects.get().endpoint().headers() == {}


def test_an_empty_key_field_keeps_the_key_while_the_address_is_the_same(client, connect, owner):
    connection = connect(owner, key=KEY, listed_models={"a": {}})
    edit(client, connection, name="Renamed")
    assert (connection.name, connection.listed_models) == ("Renamed", {"a": {}})
    edit(client, connection, base_url=f"{connection.base_url}/v1beta/")
    assert connection.endpoint().key == KEY


@pytest.mark.parametrize("moved", ["https://other.test", "https://llm.test/other", "http://llm.test"])
def test_a_new_address_needs_the_key_again(client, connect, owner, moved):
    connection = connect(owner, base_url="https://llm.test", listed_models={"a": {}})
    assert "type the key again" in edit(client, connection, base_url=moved).text
    assert connection.base_url == "https://llm.test"

    edit(client, connection, base_url=moved, key=KEY)
    assert (connection.base_url, connection.endpoint().key, connection.listed_models) == (moved, KEY, {})


def test_the_key_can_be_removed(client, connect, owner):
    connection = connect(owner)
    edit(client, connection, base_url="https://other.test", remove_key="on")
    assert (connection.base_url, connection.encrypted_key) == ("https://other.test", "")


def test_a_key_that_cannot_be_decrypted_is_explained_and_can_be_replaced(client, connect, owner, settings):
    connection = connect(owner)
    settings.ENCRYPTION_KEYS = [Fernet.generate_key().decode()]
    with pytest.raises(UpstreamError) as raised:
        connection.endpoint()
    assert raised.value.failure.kind == Kind.KEY
    assert "cannot be decrypted" in client.post(reverse("connections:test", args=[connection.pk])).text

    edit(client, connection, key=KEY)
    assert connection.endpoint().key == KEY


def test_deleting_takes_a_post(client, connect, owner):
    url = reverse("connections:delete", args=[connect(owner).pk])
    assert client.get(url).status_code == 405
    client.post(url)
    assert not Connection.objects.exists()


@pytest.mark.parametrize("preset", PRESETS)
def test_the_first_key_leads_to_the_workbench(client, preset):
    url = reverse("connections:first_key")
    response = client.post(url, {"preset": preset, "key": f" {KEY}\n"}, headers={"HX-Request": "true"})
    connection = Connection.objects.get()
    assert response["HX-Redirect"] == f"/?connection={connection.pk}"
    assert (connection.base_url, connection.endpoint().key) == (PRESETS[preset].base_url, KEY)


def test_a_missing_first_key_is_asked_for(client):
    assert "Paste a key first" in client.post(reverse("connections:first_key"), {"preset": "google", "key": " "}).text
    assert not Connection.objects.exists()


def test_the_sandbox_is_one_click_away(client):
    assert client.get(reverse("connections:sandbox")).url == f"/?connection={SANDBOX_ID}"
