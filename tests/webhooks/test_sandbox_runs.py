"""Runs on the sandbox of a real server, and who hears of them."""

import json
import re

from playground.connections.server_wide import SANDBOX_ID
from tests.support.local_webhooks import EVENTS
from tests.support.workbench import Workbench, eventually


def on_sandbox(server, name, **options):
    server.create_user(name, **options)
    bench = Workbench(server, name)
    bench.form |= {"connection": str(SANDBOX_ID), "protocol": "interactions"}
    return bench


def test_a_webhook_hears_of_its_owners_foreground_run_and_of_nobody_elses(own_server, receiver):
    bob, cy = on_sandbox(own_server, "bob", admin=True), on_sandbox(own_server, "cy")
    bob.http.post("/webhooks/new/", data={"uri": receiver.url, "events": EVENTS, "deliverer": str(SANDBOX_ID)})
    cy.ask("Hi [sandbox: rate=0]", background="on")
    run = bob.ask("Hi [sandbox: rate=0]")

    eventually(lambda: receiver.asked and not list(own_server.data_dir.glob("sandbox/**/deliveries/*.json")))
    heard = [(json.loads(asked.body)["data"]["id"],) for asked in receiver.asked]
    assert heard == own_server.sql("SELECT upstream_id FROM runs_run WHERE turn_id = ?", run.id)


def test_a_pasted_inbox_gets_every_round_and_retry_but_its_token_is_stored_nowhere(own_server):
    bench = on_sandbox(own_server, "ada")
    address, token = re.search(r'value="(http[^"]+/in/([\w-]+)/?)"', bench.page("/webhooks/inbox/")).groups()
    bench.form |= {"background": "on", "webhook_uris": f"“{address}”"}
    bench.post("/draft/", changed="webhook_uris").raise_for_status()
    assert token not in bench.page("/")
    assert re.search(r'name="webhook_inbox"[^>]* checked', bench.page("/"))

    bench.retry(bench.ask("Hi [sandbox: rate=0]"))
    bench.ask("Use add [sandbox: rate=0]", functions='[{"name": "add"}]', mock_results='{"add": 3}', mock_rounds="1")
    eventually(lambda: own_server.sql("SELECT count(*) FROM webhooks_received WHERE is_verified") == [(4,)])

    tables = own_server.tables()
    assert [name for name in tables if token in str(own_server.sql(f"SELECT * FROM {name}"))] == ["webhooks_inbox"]
    assert token not in bench.page()
