import uuid

import pytest
from django.http import Http404
from django.urls import reverse

from playground.connections.access import usable_connection
from playground.connections.models import AllowedHost, Connection


@pytest.mark.parametrize("visitor", ["outsider", "administrator"])
@pytest.mark.parametrize(
    ("method", "name"),
    [
        *(("get", name) for name in ("edit", "models", "edit_model")),
        *(("post", name) for name in ("edit", "delete", "test", "refresh_models", "edit_model")),
    ],
)
def test_anothers_connection_looks_absent(request, client, connect, upstream, owner, visitor, method, name):
    connection = connect(owner)
    client.force_login(request.getfixturevalue(visitor))
    assert getattr(client, method)(reverse(f"connections:{name}", args=[connection.pk])).status_code == 404
    assert upstream.asked == []
    assert Connection.objects.exists()


def test_the_list_shows_no_one_elses_connection(client, connect, owner, administrator):
    connect(owner, name="Private matter")
    client.force_login(administrator)
    page = client.get(reverse("connections:list")).text
    assert "Private matter" not in page
    assert "no connection to a real model" in page


def test_the_list_takes_no_more_queries_as_it_grows(client, connect, owner, django_assert_max_num_queries):
    for _ in range(20):
        connect(owner)
    client.force_login(owner)
    with django_assert_max_num_queries(10):
        assert client.get(reverse("connections:list")).status_code == 200


@pytest.mark.parametrize("id", [uuid.UUID(int=1), "", "nonsense", "\x00"])
def test_any_wrong_id_is_absent(owner, id):
    with pytest.raises(Http404):
        usable_connection(owner, id)


def test_only_an_active_administrators_connection_is_trusted(connect, owner, administrator):
    assert not connect(owner).is_trusted()
    assert connect(administrator).is_trusted()
    administrator.is_active = False
    assert not connect(administrator).is_trusted()


@pytest.mark.parametrize(
    ("allowed", "base_url", "is_trusted"),
    [
        ("llm.test", "http://llm.test:4000/gemini", True),
        ("llm.test:4000", "http://llm.test:4000", True),
        ("llm.test:443", "https://llm.test", True),
        ("[::1]:4000", "http://[::1]:4000", True),
        ("llm.test:4000", "http://llm.test:4001", False),
        ("llm.test", "http://llm.test.other.test", False),
        ("llm.test", "http://sub.llm.test", False),
    ],
)
def test_an_allowed_host_is_trusted_for_everyone(connect, owner, allowed, base_url, is_trusted):
    AllowedHost.objects.create(host=allowed)
    assert connect(owner, base_url=base_url).is_trusted() is is_trusted


def test_only_administrators_allow_and_remove_hosts(client, owner, administrator):
    url = reverse("connections:allowed_hosts")
    client.force_login(administrator)
    client.post(url, {"host": "http://LLM.test:4000/"})
    assert "already allowed" in client.post(url, {"host": "llm.test:4000"}).text
    removal = reverse("connections:remove_host", args=[AllowedHost.objects.get().pk])

    client.force_login(owner)
    responses = client.get(url), client.post(url, {"host": "other.test"}), client.post(removal)
    assert {response.status_code for response in responses} == {404}
    assert AllowedHost.objects.get().host == "llm.test:4000"

    client.force_login(administrator)
    client.post(removal)
    assert not AllowedHost.objects.exists()
