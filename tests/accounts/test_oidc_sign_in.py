import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import watched_page
from tests.support.oidc import running_provider
from tests.support.server import Server


@pytest.fixture(scope="session")
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture(scope="session")
def sso(provider, tmp_path_factory):
    """Its data folder was migrated without a provider, so starting it also proves that one can be added later."""
    server = Server(tmp_path_factory.mktemp("sso") / "data")
    server.env |= provider.register(server.url)
    server.create_user("root", admin=True)
    with server:
        yield server
    assert server.env["PLAYGROUND_OIDC_CLIENT_SECRET"] not in server.output()


def sign_in(sso, provider, subject, **claims):
    provider.add_user(subject, **claims)
    client = sso.client()
    return client, client.get(provider.authorise(client, sub=subject))


def account_of(sso, subject):
    query = "SELECT username FROM accounts_user u JOIN socialaccount_socialaccount ON user_id = u.id WHERE uid = ?"
    return next((name for (name,) in sso.sql(query, subject)), None)


def test_a_newcomer_signs_in_and_goes_on_to_their_invitation(browser, sso, provider):
    provider.add_user("n1", email="nina@example.com", email_verified=True, preferred_username="nina")
    root = sso.signed_in("root")
    team = root.post("/teams/", data={"name": "Support"}).headers["Location"]
    issued = root.post(f"{team}invitations/", data={"role": "viewer", "lifetime": 1}, follow_redirects=True)
    invitation = re.search(r'http[^"<>]+/teams/join/[^"<>]+', issued.text)[0]
    with watched_page(browser, sso) as page:
        # The provider's page asks a CDN for its styles.
        page.route("https://**/*", lambda route: route.abort())
        page.goto("/accounts/login/")
        page.get_by_role("button", name="Continue with Acme ID").click()
        page.get_by_role("button", name="Deny").click()
        expect(page.get_by_role("heading", name="Sign-in cancelled")).to_be_visible()
        page.goto(invitation)
        page.get_by_role("link", name="Sign in to join").click()
        page.get_by_role("button", name="Continue with Acme ID").click()
        page.locator("input[name=sub]").fill("n1")
        assert "code_challenge_method=S256" in page.url
        page.get_by_role("button", name="Authorize").click()
        page.get_by_role("button", name="Join team").click()
        expect(page).to_have_url(sso.url + team)
        page.goto("/accounts/password/")
        expect(page.get_by_role("heading", name="nina")).to_be_visible()
        expect(page.get_by_role("link", name="Change password")).to_have_count(0)
        expect(page.get_by_text("This account has no password")).to_be_visible()


def test_a_matching_name_and_address_do_not_open_a_local_account(sso, provider):
    sso.sql("UPDATE accounts_user SET email = 'root@example.com' WHERE username = 'root'")
    claims = {"email": "root@example.com", "email_verified": True, "preferred_username": "ROOT"}
    client, _ = sign_in(sso, provider, "namesake", **claims)
    assert account_of(sso, "namesake").lower() != "root"
    assert client.get("/accounts/administration/").status_code == 403


@pytest.mark.parametrize(("email", "is_verified"), [("eve@example.org", True), ("eve@example.com", False)])
def test_others_get_no_account(sso, provider, email, is_verified):
    client, answer = sign_in(sso, provider, "eve", email=email, email_verified=is_verified)
    assert (answer.status_code, account_of(sso, "eve")) == (403, None)
    assert "You have no account here yet" in answer.text
    assert client.get("/accounts/").status_code == 302


def test_a_deactivated_user_stays_out(sso, provider):
    claims = {"email": "dan@example.com", "email_verified": True}
    sign_in(sso, provider, "dan", **claims)
    sso.sql("UPDATE accounts_user SET is_active = FALSE WHERE username = 'dan'")
    client, answer = sign_in(sso, provider, "dan", **claims)
    assert answer.headers["Location"] == "/accounts/inactive/"
    assert client.get("/accounts/").status_code == 302


def test_a_signed_in_user_connects_and_disconnects_an_identity(sso, provider):
    def connect(name):
        sso.create_user(name)
        client = sso.signed_in(name)
        return client, client.get(provider.authorise(client, "/accounts/oidc/connect/", sub="c1"))

    provider.add_user("c1", email="carol@example.org")
    carol, _ = connect("carol")
    assert connect("chuck")[1].status_code == 409
    assert ">carol<" in sign_in(sso, provider, "c1")[0].get("/accounts/").text
    carol.post("/accounts/oidc/disconnect/")
    assert sign_in(sso, provider, "c1")[1].status_code == 403
    logged = sso.sql("SELECT action FROM audit_entry WHERE actor_name = 'carol' ORDER BY id")
    assert logged == [("identity.connected",), ("identity.disconnected",)]


def test_a_callback_works_only_in_the_browser_that_began(sso, provider):
    answer = sso.client().get(provider.authorise(sso.client(), sub="anyone"))
    assert (answer.status_code, "This sign-in has expired" in answer.text) == (400, True)


def test_a_refused_code_is_explained_and_logged(sso, provider):
    client = sso.client()
    answer = client.get(provider.authorise(client, sub="anyone").replace("code=", "code=stale"))
    assert (answer.status_code, "refused this server" in answer.text) == (502, True)
    assert sso.env["PLAYGROUND_OIDC_CLIENT_SECRET"] not in answer.text
    assert "The OpenID Connect provider failed: invalid_grant" in sso.output()
