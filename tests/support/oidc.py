"""A real OpenID Connect provider on loopback, and a server that is configured for it."""

from contextlib import contextmanager

import httpx
from oidc_provider_mock import run_server_in_thread

CALLBACK = "/accounts/oidc/callback/"


class IdentityProvider:
    def __init__(self, port):
        # Another site than the server's 127.0.0.1, as a provider is.
        self.url = f"http://localhost:{port}"
        self._http = httpx.Client(base_url=self.url, trust_env=False)

    def register(self, server_url):
        """The environment of a server whose client, secret and callback the provider will insist on."""
        registration = {"redirect_uris": [server_url + CALLBACK], "token_endpoint_auth_method": "client_secret_basic"}
        client = self._http.post("/oauth2/clients", json=registration).json()
        return {
            "PLAYGROUND_OIDC_ISSUER": self.url,
            "PLAYGROUND_OIDC_CLIENT_ID": client["client_id"],
            "PLAYGROUND_OIDC_CLIENT_SECRET": client["client_secret"],
            "PLAYGROUND_OIDC_LABEL": "Acme ID",
            "PLAYGROUND_OIDC_NEW_ACCOUNTS": "example.com",
        }

    def add_user(self, subject, **claims):
        self._http.put(f"/users/{subject}", json=claims).raise_for_status()

    def authorise(self, client, path="/accounts/oidc/login/", **answer):
        """Start at the server and answer the provider's form. Returns the URL that it sends the browser back to."""
        client.get("/accounts/login/")
        leaving = client.post(path, headers={"X-CSRFToken": client.cookies["csrftoken"]})
        return self._http.post(leaving.headers["Refresh"].removeprefix("0; url="), data=answer).headers["Location"]


@contextmanager
def running_provider():
    with run_server_in_thread(require_client_registration=True) as running:
        yield IdentityProvider(running.server_port)
