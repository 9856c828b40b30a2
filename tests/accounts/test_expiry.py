import pytest
from django.test import Client
from pytest_django.asserts import assertContains

pytestmark = pytest.mark.django_db

HTMX = {"HX-Request": "true", "HX-Current-URL": "http://testserver/conversations/7/?tab=a#end"}
SIGN_IN_AND_RETURN = "/accounts/login/?next=/conversations/7/%3Ftab%3Da"


@pytest.fixture(params=["sign-in", "CSRF cookie"])
def expired(request, owner):
    client = Client(enforce_csrf_checks=request.param == "CSRF cookie")
    if request.param == "CSRF cookie":
        client.force_login(owner)
    return client


def test_a_script_is_sent_to_sign_in_and_back_to_its_page(expired):
    response = expired.post("/accounts/new/", headers=HTMX)
    assert (response.status_code, response["HX-Redirect"], response.content) == (401, SIGN_IN_AND_RETURN, b"")


def test_a_background_request_does_not_move_the_page(expired):
    response = expired.post("/accounts/new/", headers=HTMX | {"X-Background": "1"})
    assert (response.status_code, response.content) == (401, b"")
    assert "HX-Redirect" not in response


def test_a_page_is_returned_to_after_signing_in(client):
    assert client.get("/accounts/new/").url == "/accounts/login/?next=/accounts/new/"


def test_a_plain_form_returns_to_the_page_that_held_it(client):
    response = client.post("/accounts/new/", headers={"Referer": HTMX["HX-Current-URL"]})
    assert response.url == SIGN_IN_AND_RETURN


def test_a_stale_form_offers_its_page_again():
    response = Client(enforce_csrf_checks=True).post("/accounts/login/", headers={"Referer": "http://a//b.example/"})
    assertContains(response, 'href="/b.example/">Open the page again', status_code=403)


@pytest.mark.parametrize("current", ["", "http://[", "https://elsewhere.example"])
def test_an_unusable_page_address_leads_home(client, current):
    response = client.get("/accounts/", headers=HTMX | {"HX-Current-URL": current})
    assert response["HX-Redirect"] == "/accounts/login/?next=/"


def test_a_user_who_is_still_signed_in_bounces_back_with_a_new_csrf_cookie(client, owner):
    client.force_login(owner)
    response = client.get(SIGN_IN_AND_RETURN)
    assert response.url == "/conversations/7/?tab=a"
    assert response.cookies["csrftoken"].value
