"""Checks the playground that is installed in the virtual environment named on the command line."""

import re
import sys
from pathlib import Path

from tests.support.server import PASSWORD, Server


def static_urls(page):
    return re.findall(r'"(/static/[^"]+)"', page.text)


def check(venv):
    # Without the checkout on its path, the command has only what was installed.
    server = Server(venv / "data", {"PYTHONPATH": ""}, prepared=False)
    server.start([venv / "bin" / "gemini-playground", "serve", "--port", str(server.port)])
    try:
        client = server.client(follow_redirects=True)
        sign_in = client.get("/").raise_for_status()
        assert "Sign in" in sign_in.text
        account = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}
        token = {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
        workbench = client.post(server.setup_link, data=account | token).raise_for_status()
        assert "New conversation" in workbench.text
        assert static_urls(sign_in)
        for url in static_urls(sign_in) + static_urls(workbench):
            assert "immutable" in client.get(url).raise_for_status().headers["Cache-Control"]
    finally:
        server.stop()
        print(server.output())


if __name__ == "__main__":
    check(Path(sys.argv[1]))
