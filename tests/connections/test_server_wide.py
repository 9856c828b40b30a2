import pytest
from django.urls import reverse

from playground.connections.access import default_connection, usable_connections
from playground.connections.models import Connection
from playground.connections.server_wide import sync_server_connections

KEY = "env-key-0123456789abcdef"


@pytest.fixture
def start(db, monkeypatch, upstream):
    def start(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        sync_server_connections(upstream.url, "sandbox-key")

    return start


def test_without_variables_there_is_only_the_sandbox_and_it_is_no_default(start, owner, administrator):
    start()
    [sandbox] = usable_connections(owner)
    assert (sandbox.name, sandbox.is_simulated, sandbox.is_trusted()) == ("Sandbox (simulated)", True, True)
    assert sandbox.endpoint().key == "sandbox-key"
    assert not sandbox.is_managed_by(administrator)
    assert default_connection(owner) is None


@pytest.mark.parametrize(
    ("variables", "base_url"),
    [
        ({"GEMINI_API_KEY": KEY}, "https://generativelanguage.googleapis.com"),
        ({"AIPROXY_API_KEY": f"{KEY}\r\n", "AIPROXY_BASE_URL": ""}, "https://aiproxy-api.cloudcare.cn"),
        ({"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": "http://llm.test/v1beta/ "}, "http://llm.test"),
        ({"AIPROXY_API_KEY": KEY, "AIPROXY_BASE_URL": "http://llm.test/"}, "http://llm.test"),
    ],
)
def test_a_key_in_the_environment_is_everyones_default_and_is_not_stored(start, connect, owner, variables, base_url):
    start(**variables)
    connect(owner)
    connection = default_connection(owner)
    assert (connection.base_url, connection.endpoint().key, connection.is_trusted()) == (base_url, KEY, True)
    assert connection.encrypted_key == ""
    assert KEY not in str(list(Connection.objects.values()))


def test_own_connections_come_first_and_the_sandbox_last(start, connect, owner):
    connect(owner, name="Older")
    newer = connect(owner, name="Newer")
    assert default_connection(owner) == newer
    start(GEMINI_API_KEY=KEY, AIPROXY_API_KEY=KEY)
    names = [connection.name for connection in usable_connections(owner)]
    assert names == ["Newer", "Older", "Google (server key)", "AIProxy gateway (server key)", "Sandbox (simulated)"]
    assert default_connection(owner).name == "Google (server key)"


def test_a_connection_goes_with_its_variable_and_returns_with_its_id_and_edits(start, owner):
    start(GEMINI_API_KEY=KEY)
    first = default_connection(owner)
    Connection.objects.filter(pk=first.pk).update(name="Team key")
    start(GEMINI_API_KEY="")
    assert first not in usable_connections(owner)
    start(GEMINI_API_KEY=KEY)
    assert (default_connection(owner).pk, default_connection(owner).name) == (first.pk, "Team key")


@pytest.mark.parametrize(("variable", "value"), [("GEMINI_API_KEY", f"{KEY} x"), ("GOOGLE_GEMINI_BASE_URL", "ftp://x")])
def test_a_bad_variable_is_named_in_the_log_without_the_key(start, owner, caplog, variable, value):
    start(**{"GEMINI_API_KEY": KEY, variable: value})
    assert default_connection(owner) is None
    assert f"{variable} is not valid" in caplog.text
    assert KEY not in caplog.text


def test_only_administrators_edit_it_and_nobody_can_redirect_its_key(start, client, owner, administrator):
    start(GEMINI_API_KEY=KEY, GOOGLE_GEMINI_BASE_URL="http://llm.test")
    connection = default_connection(owner)
    url = reverse("connections:edit", args=[connection.pk])
    form = {"name": "Team", "version": "v1", "auth": "bearer", "base_url": "https://other.test", "key": "other"}
    client.force_login(owner)
    assert client.post(url, form).status_code == 404

    client.force_login(administrator)
    client.post(url, form)
    client.post(reverse("connections:delete", args=[connection.pk]))
    endpoint = default_connection(owner).endpoint()
    assert (endpoint.url(""), endpoint.headers()) == ("http://llm.test/v1/", {"Authorization": f"Bearer {KEY}"})


def test_an_administrator_lists_the_stores_that_everyone_may_name(start, client, administrator):
    start(GEMINI_API_KEY=KEY)
    connection = default_connection(administrator)
    assert not connection.allows_resource("fileSearchStores/a")
    client.force_login(administrator)
    fields = {"name": "Team", "version": "v1beta", "auth": "header"}
    typed = '"fileSearchStores/a", cachedContents/b\r\n'
    client.post(reverse("connections:edit", args=[connection.pk]), fields | {"allowed_resources": typed})
    connection.refresh_from_db()
    names = ["fileSearchStores/a", "cachedContents/b", "fileSearchStores/ab", "fileSearchStores/", ""]
    assert list(filter(connection.allows_resource, names)) == names[:2]
