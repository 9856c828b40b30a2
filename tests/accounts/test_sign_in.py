import pytest
from django.contrib.auth import get_user
from pytest_django.asserts import assertContains, assertNotContains

from tests.support.server import PASSWORD, Server

TOO_MANY = "Too many failed attempts"


def sign_in(client, name="owner", password=PASSWORD, address="198.51.100.1", **fields):
    return client.post("/accounts/login/", {"login": name, "password": password, **fields}, REMOTE_ADDR=address)


@pytest.mark.parametrize("typed", ["owner", "Owner", " owner ", "ｏｗｎｅｒ"])
def test_the_username_is_read_as_it_was_meant(client, owner, typed):
    assert sign_in(client, typed).url == "/"
    assert get_user(client) == owner


@pytest.mark.parametrize("name", ["ada@example.com", "Émile", "张三"])
def test_any_valid_username_signs_in(client, django_user_model, name):
    user = django_user_model.objects.create_user(name, password=PASSWORD)
    sign_in(client, name)
    assert get_user(client) == user


def test_spaces_around_a_password_count(client, owner):
    owner.set_password(" spaced out ")
    owner.save()
    assertContains(sign_in(client, password="spaced out"), "do not match")
    assert sign_in(client, password=" spaced out ").status_code == 302


@pytest.mark.parametrize("name", ["owner", "nobody", "nobody@example.com"])
def test_a_failure_keeps_the_username_and_does_not_say_whether_it_exists(client, owner, name):
    response = sign_in(client, name, "not the password")
    assertContains(response, "That username and password do not match.")
    assertContains(response, f'value="{name}"')
    assertNotContains(response, "not the password")


def test_an_inactive_account_is_told_so(client, owner):
    owner.is_active = False
    owner.save()
    assertContains(client.get(sign_in(client).url), "can no longer sign in")
    assert get_user(client).is_anonymous


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/accounts/?a=1", "/accounts/?a=1"), ("https://elsewhere.example/", "/"), ("//elsewhere.example/", "/")],
)
def test_signing_in_leads_only_to_this_server(client, owner, wanted, reached):
    assert sign_in(client, next=wanted).url == reached


def test_five_failures_pause_one_account_from_any_address(client, owner, outsider):
    for attempt in range(5):
        assertNotContains(sign_in(client, password="wrong", address=f"198.51.100.{attempt}"), TOO_MANY)
    assertContains(sign_in(client, address="198.51.100.9"), TOO_MANY)
    assert sign_in(client, "outsider").status_code == 302


def test_twenty_failures_pause_one_address(client, owner):
    for attempt in range(20):
        sign_in(client, f"guess{attempt}")
    assertContains(sign_in(client), TOO_MANY)
    assert sign_in(client, address="198.51.100.2").status_code == 302


def test_successes_are_not_limited(client, owner):
    for _ in range(35):
        sign_in(client)
        assert get_user(client) == owner
        client.logout()


@pytest.mark.parametrize(("behind_proxy", "paused"), [(False, True), (True, False)])
def test_a_forwarded_address_counts_only_behind_a_proxy(tmp_path, behind_proxy, paused):
    env = {"PLAYGROUND_PUBLIC_URL": "http://play.example"} if behind_proxy else {}
    with Server(tmp_path / "data", env) as server, server.client() as client:
        client.get("/accounts/login/")

        def fail(name, forwarded):
            headers = {"X-Forwarded-For": forwarded, "X-CSRFToken": client.cookies["csrftoken"]}
            return client.post("/accounts/login/", data={"login": name, "password": "wrong"}, headers=headers).text

        # Past an account's own limit no password is hashed, so these are quick, yet each counts against the address.
        for attempt in range(20):
            fail("guess", f"203.0.113.{attempt}, 198.51.100.1")
        assert TOO_MANY in fail("other", "203.0.113.99, 198.51.100.1")
        assert (TOO_MANY in fail("other", "198.51.100.2")) is paused


def test_signing_out_takes_a_post(client, owner):
    client.force_login(owner)
    assertContains(client.get("/accounts/logout/"), "Sign out")
    assert get_user(client) == owner
    assert client.post("/accounts/logout/").url == "/accounts/login/"
    assert get_user(client).is_anonymous


@pytest.mark.parametrize("page", ["signup", "email", "password/reset", "password/set", "login/code", "reauthenticate"])
def test_no_other_allauth_page_exists(client, db, page):
    assert client.get(f"/accounts/{page}/").status_code == 404
