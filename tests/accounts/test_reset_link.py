import pytest
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from playground.accounts import administration, reset_links
from playground.accounts.models import ResetLink, User
from playground.audit.models import Entry
from tests.support.browser import watched_page

NEW = " a brand new password "


@pytest.fixture
def token(administrator, owner):
    return reset_links.issue(administrator, owner).partition("#")[2]


def reset(client, token, password=NEW):
    return client.post("/accounts/reset/", {"token": token, "new_password1": password, "new_password2": password})


def test_a_link_works_once_and_ends_other_sessions(client, owner, token):
    elsewhere = Client()
    elsewhere.force_login(owner)
    assert list(reset(client, token, "short").context["form"].errors) == ["new_password1"]
    assert reset(client, token).status_code == 302
    assert reset(Client(), token, "yet another password").status_code == 404
    assert User.objects.get(pk=owner.pk).check_password(NEW)
    assert (client.get("/accounts/").status_code, elsewhere.get("/accounts/").status_code) == (200, 302)
    assert [(entry.actor_name, entry.action, entry.details) for entry in Entry.objects.order_by("pk")] == [
        ("administrator", "reset_link.issued", {"user": "owner"}),
        ("owner", "reset_link.used", {"issuer": "administrator"}),
    ]


def test_of_two_requests_that_found_a_link_one_spends_it(token):
    first, second = reset_links.find(token), reset_links.find(token)
    assert (reset_links.spend(first), reset_links.spend(second)) == (True, False)


ENDINGS = {
    "expired": lambda *_: ResetLink.objects.update(expires_at=timezone.now()),
    "replaced": lambda other, issuer, user: reset_links.issue(other, user),
    "revoked": lambda other, issuer, user: reset_links.revoke(other, user),
    "password changed": lambda other, issuer, user: (user.set_password(NEW), user.save()),
    "user deactivated": lambda other, issuer, user: administration.deactivate(other, user),
    "issuer deactivated": lambda other, issuer, user: administration.deactivate(other, issuer),
    "issuer demoted": lambda other, issuer, user: administration.demote(other, issuer),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_link_stops_working(client, administrator, owner, token, ending):
    ENDINGS[ending](User.objects.create(username="other", is_superuser=True), administrator, owner)
    assert reset(client, token).status_code == 404


def test_from_issuing_a_link_to_being_deactivated(browser, server, page, username):
    name = f"{username}-forgetful"
    server.create_user(name)
    page.goto(f"/accounts/administration/?q={name}")
    page.get_by_role("link", name=name).click()
    page.get_by_role("button", name="Issue a reset link").click()
    expect(page.get_by_text("This address works only on this computer")).to_be_visible()
    link = page.get_by_label("Reset link").input_value()
    token = link.partition("#")[2]

    with watched_page(browser, server) as theirs:
        requests = []
        theirs.on("request", lambda request: requests.append(request))
        theirs.goto(link, wait_until="commit")
        theirs.get_by_label("New password", exact=True).fill(NEW)
        theirs.get_by_label("New password again").fill(NEW)
        with theirs.expect_websocket() as opened:
            theirs.get_by_role("button", name="Set password").click()
        expect(theirs.get_by_text("Your password is set")).to_be_visible()
        assert not any(token in request.url + request.headers.get("referer", "") for request in requests)
        assert token not in server.output()

        page.get_by_role("button", name="Deactivate").click()
        assert not opened.value.is_closed()
        with opened.value.expect_event("close"):
            page.get_by_role("dialog").get_by_role("button", name="Deactivate").click()
        assert "/accounts/login/" in theirs.request.get("/accounts/").url
