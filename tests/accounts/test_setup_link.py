from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth import get_user
from pytest_django.asserts import assertContains, assertNotContains

from playground.accounts import setup
from playground.accounts.models import User
from tests.support.server import PASSWORD

ACCOUNT = {"username": "ada", "password1": PASSWORD, "password2": PASSWORD}
HINT = "one-time setup link in the terminal"


def test_the_first_page_says_where_the_link_is_without_giving_it(client, db):
    response = client.get("/accounts/", follow=True)
    assertContains(response, HINT)
    assertNotContains(response, setup.link_path().partition("=")[2])


def test_the_link_makes_an_administrator_and_signs_them_in(client, db):
    assert client.post(setup.link_path(), ACCOUNT).url == "/"
    assert get_user(client).is_administrator


def test_a_mistake_does_not_use_the_link_up(client, db):
    assertContains(client.post(setup.link_path(), ACCOUNT | {"password2": "other"}), 'value="ada"')
    assert client.post(setup.link_path(), ACCOUNT).url == "/"


def test_any_account_ends_the_setup(client, owner):
    assertContains(client.post(setup.link_path(), ACCOUNT), "already been created", status_code=404)
    assertNotContains(client.get("/accounts/login/"), HINT)
    assert User.objects.count() == 1


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=%00%C3%A9"])
def test_another_token_makes_nothing(client, db, query):
    assertContains(client.post(f"/accounts/setup/{query}", ACCOUNT), HINT, status_code=404)
    assert not User.objects.exists()


def test_each_start_has_its_own_link_which_works_once_even_in_a_race(own_server):
    old_link = own_server.setup_link
    own_server.stop()
    link = own_server.start().setup_link
    assert own_server.client().get(old_link).status_code == 404

    def claim(name):
        with own_server.client(cookies={"csrftoken": "a" * 32}, headers={"X-CSRFToken": "a" * 32}) as client:
            return client.post(link, data=ACCOUNT | {"username": name}).status_code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(claim, "abcd")) == [302, 404, 404, 404]
    assert own_server.sql("SELECT is_superuser FROM accounts_user") == [(1,)]
    own_server.stop()
    assert own_server.start().output().count("token=") == 2
