import re
import uuid
from concurrent.futures import ThreadPoolExecutor

from tests.support.upstream import PAUSE, chunk
from tests.support.workbench import Workbench, eventually, feedback


def test_a_budget_holds_under_concurrent_runs_and_a_removal_stops_them(server, username, upstream):
    name, team = f"{username}-editor", uuid.uuid4()
    server.create_user(name)
    owner, editor = Workbench(server, username), Workbench(server, name)
    ids = {user: server.sql("SELECT id FROM accounts_user WHERE username = ?", user)[0][0] for user in (username, name)}
    server.sql("INSERT INTO teams_team (id, name, created_at) VALUES (?, 'Crew', CURRENT_TIMESTAMP)", team.hex)
    for user, role in ((username, "owner"), (name, "editor")):
        joining = "INSERT INTO teams_membership (team_id, user_id, role, joined_at) VALUES (?, ?, ?, CURRENT_TIMESTAMP)"
        server.sql(joining, team.hex, ids[user], role)
    values = {"name": "Shared", "base_url": upstream.url, "key": "team-key", "version": "v1beta", "auth": "header"}
    owner.http.post(f"/connections/new/{team}/", data=values).raise_for_status()
    owner.http.post(f"/budgets/{team}/", data={"team_dollars": "0.22", "unpriced_tokens": 0})
    editor.choose("Shared")
    for _ in range(3):
        upstream.stream(chunk("Partly"), PAUSE)

    def run(_):
        return editor.http.post("/run/", data=editor.form | {"conversation": str(uuid.uuid4()), "prompt": "Hi"})

    with ThreadPoolExecutor(8) as pool:
        responses = sorted(pool.map(run, range(8)), key=lambda response: response.status_code)
    assert [response.status_code for response in responses] == [200] * 3 + [422] * 5
    assert "The team's monthly budget has" in feedback(responses[-1], "prompt")
    assert server.sql("SELECT count(*) FROM conversations_conversation WHERE owner_id = ?", ids[name]) == [(3,)]
    eventually(lambda: len(upstream.asked) == 3)
    assert sum(asked.body["generationConfig"]["maxOutputTokens"] for asked in upstream.asked) * 9e-6 <= 0.22

    owner.http.post(f"/teams/{team}/members/{ids[name]}/remove/")
    ledger = "SELECT status, is_estimated, cost > 0 FROM runs_spending WHERE team_id = ?"
    eventually(lambda: server.sql(ledger, team.hex) == [("stopped", 1, 1)] * 3)
    assert all(asked.hung_up.wait(10) for asked in upstream.asked)
    assert not re.search("<option[^>]*>Shared", editor.page("/"))
