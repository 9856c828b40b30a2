"""Tokens on a real server, made as a user makes them."""

import re

from tests.support.workbench import eventually

HELLO = {"contents": [{"role": "user", "parts": [{"text": "Hello"}]}]}
WHOLE = "/v1beta/models/gemini-3.5-flash:generateContent"
ARRAY = "/v1beta/models/gemini-3.5-flash:streamGenerateContent"
STREAM = f"{ARRAY}?alt=sse"


def new_token(http, connection_name):
    """`http` is signed in."""
    connection = re.search(rf'<option value="([\w-]{{36}})"[^>]*>{connection_name}', http.get("/api/").text)[1]
    page = http.post("/api/", data={"name": "App", "connection": connection, "keep_days": 7}).text
    return re.search(r"<pre data-token>(\w+)", page)[1]


def last_call(http, status):
    """The URL and page of the newest captured call, once it has this status."""
    url = re.search(r'href="(/api/captured/\d+/)"', http.get("/api/captured/").text)[1]
    eventually(lambda: f'data-status="{status}"' in http.get(url).text)
    return url, http.get(url).text
