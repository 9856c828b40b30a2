"""What a server at commit 5ba0608, the oldest supported schema, stored after some use through its pages.

The keys and secrets in tests/operations/oldest/ were generated for it, and guard nothing else.
"""

import json
import sqlite3
from base64 import b64decode
from contextlib import closing
from hashlib import sha256
from uuid import UUID

from standardwebhooks import Webhook

from tests.support.server import ROOT, Server
from tests.support.upstream import fake_upstream
from tests.support.workbench import Workbench, eventually, text_of

FOLDER = ROOT / "tests" / "operations" / "oldest"
FACTS = json.loads((FOLDER / "facts.json").read_text())
KEY = "the-key-from-long-ago"
LAST_DELETED_TURN = 11


def oldest_server(data_dir, **env):
    """Not started. Always on SQLite."""
    for name, content in json.loads((FOLDER / "folder.json").read_text()).items():
        (data_dir / name).parent.mkdir(parents=True, exist_ok=True)
        (data_dir / name).write_bytes(b64decode(content))
    with closing(sqlite3.connect(data_dir / "playground.sqlite3")) as database:
        database.executescript((FOLDER / "database.sql").read_text(encoding="utf-8"))
    return Server(data_dir, {"DATABASE_URL": "", **env}, prepared=False)


def assert_it_opens_and_continues(server):
    with fake_upstream() as upstream, fake_upstream() as receiver:
        server.sql("UPDATE connections_connection SET base_url = ? WHERE name = 'Fake'", upstream.url)
        server.sql("UPDATE webhooks_webhook SET uri = ?", receiver.url)
        bench = Workbench(server, "ada")
        bench.form["connection"] = FACTS["connection"]
        with bench.http:
            receiver.answer({})
            bench.http.post(f"{FACTS['webhook']['path']}ping/")
            eventually(lambda: receiver.asked)
            ping = receiver.asked[0]
            assert Webhook(FACTS["webhook"]["secret"]).verify(ping.content, ping.headers)
            bench.http.post(f"{FACTS['webhook']['path']}disable/")
            _check_branches(bench, upstream)
            _check_calls(bench, upstream)
            for word, title in {"herring": "these birds", "海鹦": "these birds", "rotterdam": "Where is it"}.items():
                assert title in text_of(bench.page(f"/search/results/?q={word}"))


def _check_branches(bench, upstream):
    bench.position = {name: FACTS["branches"][name] for name in ("conversation", "tip")}
    page = bench.page()
    for words in ("Puffins nest in burrows.", "Mostly sandeels.", "bird.png", "An unsent question", "unsent.txt"):
        assert words in page
    assert bench.raw_text(FACTS["branches"]["other"]) == "They eat herring."
    [(picture, digest)] = bench.server.sql("SELECT id, digest FROM files_attachment WHERE name = 'bird.png'")
    assert bench.http.get(f"/files/{UUID(picture)}/thumbnail/").content.startswith(b"RIFF")

    upstream.say("In spring.")
    reply = bench.ask("When?")

    assert reply.status == "complete"
    assert reply.id > LAST_DELETED_TURN
    assert {name.lower(): value for name, value in upstream.asked[-1].headers.items()}["x-goog-api-key"] == KEY
    prompt, first_reply, *_later = upstream.last_body["contents"]
    assert {"text": "Where do these birds nest? 海鹦 \0"} in prompt["parts"]
    assert sha256(b64decode(prompt["parts"][0]["inlineData"]["data"])).hexdigest() == digest
    assert first_reply["parts"] == [{"text": "Puffins nest in burrows.", "thoughtSignature": "c2lnbmVk"}]


def _check_calls(bench, upstream):
    bench.position = dict(FACTS["calls"])
    page = bench.page()
    assert "lookup_order" in page
    assert "The parcel left Rotterdam." in page
    upstream.say("Tomorrow.")
    assert bench.ask("When will it come?").status == "complete"
    assert upstream.last_body["contents"][2]["parts"][0]["functionResponse"]["name"] == "lookup_order"
