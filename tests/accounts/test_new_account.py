from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from playground.accounts.models import User
from tests.support.server import PASSWORD

ACCOUNT = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}


@pytest.mark.parametrize(("fields", "is_administrator"), [({}, False), ({"is_superuser": "on"}, True)])
def test_an_administrator_creates_an_account(client, administrator, fields, is_administrator):
    client.force_login(administrator)
    assertContains(client.post("/accounts/new/", ACCOUNT | fields, follow=True), "ada can now sign in")
    ada = User.objects.get(username="ada")
    assert ada.check_password(PASSWORD)
    assert ada.is_administrator is is_administrator


def test_others_neither_create_nor_see_accounts(client, owner, outsider):
    assert client.post("/accounts/new/", ACCOUNT).status_code == 302
    client.force_login(owner)
    assertContains(client.post("/accounts/new/", ACCOUNT), "Not allowed", status_code=403)
    assertNotContains(client.get("/accounts/"), "outsider")
    assert not User.objects.filter(username="ada").exists()


@pytest.mark.parametrize(
    ("fields", "faulty"),
    [
        ({"username": "ADMINISTRATOR"}, "username"),
        ({"username": "<b>"}, "username"),
        ({"username": "a\0b"}, "username"),
        ({"password1": "short", "password2": "short"}, "password1"),
        ({"password2": "mistyped"}, "password2"),
    ],
)
def test_a_fault_is_shown_beside_its_field(client, administrator, fields, faulty):
    client.force_login(administrator)
    assert list(client.post("/accounts/new/", ACCOUNT | fields).context["form"].errors) == [faulty]
    assert User.objects.count() == 1


def test_a_double_click_makes_one_account_and_no_error(server, username):
    def create(_):
        return server.signed_in(username).post("/accounts/new/", data=ACCOUNT | {"username": f"{username}-2"})

    with ThreadPoolExecutor() as pool:
        assert sorted(response.status_code for response in pool.map(create, range(2))) == [200, 302]
