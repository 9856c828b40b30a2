import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from pytest_django.asserts import assertNotContains

from playground.accounts.oidc.config import configured_provider


def provider(**variables):
    complete = {"ISSUER": "https://id.example.com", "CLIENT_ID": "playground", "CLIENT_SECRET": "hush"} | variables
    return configured_provider({f"PLAYGROUND_OIDC_{name}": value for name, value in complete.items()})


@pytest.mark.django_db
def test_without_a_provider_nothing_of_it_is_loaded(client, owner):
    assertNotContains(client.get("/accounts/login/"), "Continue with")
    assert client.post("/accounts/oidc/login/").status_code == 404
    assert "allauth.socialaccount.models" not in sys.modules


@pytest.mark.parametrize(
    ("allowed", "email", "verified", "is_admitted"),
    [
        ("", "ada@example.com", True, False),
        ("anyone", None, None, True),
        ("example.org, @Example.com", "Ada@EXAMPLE.com", True, True),
        ("example.com", "ada@example.com", "true", True),
        ("example.com", "ada@example.com", "false", False),
        ("example.com", "ada@example.com", None, False),
        ("example.com", "ada@notexample.com", True, False),
        ("example.com", "ada@mail.example.com", True, False),
        ("example.com", "example.com", True, False),
        ("ada@example.com", "ada@example.com", True, True),
        ("ada@example.com", "bob@example.com", True, False),
    ],
)
def test_who_gets_an_account(allowed, email, verified, is_admitted):
    assert provider(NEW_ACCOUNTS=allowed).admits({"email": email, "email_verified": verified}) is is_admitted


def test_at_google_a_domain_admits_only_managed_accounts():
    google = provider(ISSUER="https://accounts.google.com/", NEW_ACCOUNTS="example.com")
    claims = {"email": "ada@example.com", "email_verified": True}
    assert not google.admits(claims)
    assert google.admits(claims | {"hd": "example.com"})


def test_identities_belong_to_one_issuer_however_it_is_written():
    assert provider().id == provider(ISSUER=" https://id.example.com/.well-known/openid-configuration").id
    assert provider().id != provider(ISSUER="https://other.example.com").id


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CLIENT_SECRET", ""),
        ("ISSUER", "id.example.com"),
        ("ISSUER", "http://id.example.com"),
        ("AUTH_METHOD", "post"),
        ("NEW_ACCOUNTS", "*"),
        ("NEW_ACCOUNTS", "anyone example.com"),
    ],
)
def test_a_fault_names_its_variable(name, value):
    with pytest.raises(ImproperlyConfigured, match=f"PLAYGROUND_OIDC_{name}"):
        provider(**{name: value})
