import pytest
from django.contrib.auth import get_user
from django.test import Client
from pytest_django.asserts import assertContains

from tests.support.server import PASSWORD

NEW = "a quite different one "


def change(client, **fields):
    return client.post("/accounts/password/", {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW, **fields})


def test_changing_the_password_ends_every_other_session(client, owner):
    elsewhere = Client()
    elsewhere.force_login(owner)
    client.force_login(owner)
    assert change(client).url == "/accounts/"
    owner.refresh_from_db()
    assert owner.check_password(NEW)
    assert get_user(client) == owner
    assert get_user(elsewhere).is_anonymous


@pytest.mark.parametrize(
    ("fields", "faulty"),
    [
        ({"oldpassword": "wrong"}, "oldpassword"),
        ({"password1": "short", "password2": "short"}, "password1"),
        ({"password1": "password", "password2": "password"}, "password1"),
        ({"password2": "mistyped"}, "password2"),
    ],
)
def test_a_fault_is_shown_beside_its_field(client, owner, fields, faulty):
    client.force_login(owner)
    assert list(change(client, **fields).context["form"].errors) == [faulty]
    owner.refresh_from_db()
    assert owner.check_password(PASSWORD)


def test_guesses_at_the_current_password_are_limited(client, owner):
    client.force_login(owner)
    for _ in range(5):
        change(client, oldpassword="wrong")
    assertContains(change(client), "Wait a minute", status_code=429)
