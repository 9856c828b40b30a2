"""A team on the shared server, around the conversation of one workbench."""

import uuid

from tests.support.workbench import Workbench


class Teammates:
    def __init__(self, bench):
        self.bench, self.server, self.id, self.tabs = bench, bench.server, uuid.uuid4().hex, []
        self.server.sql(
            "INSERT INTO teams_team (id, name, created_at) VALUES (?, 'Support', CURRENT_TIMESTAMP)", self.id
        )
        self._enrol(bench.username, "owner")

    def share(self, can_edit=True):
        statement = "UPDATE conversations_conversation SET team_id = ?, team_can_edit = ? WHERE id = ?"
        self.server.sql(statement, self.id, can_edit, uuid.UUID(self.bench.position["conversation"]).hex)

    def member(self, name, role="editor"):
        """A new member's tab, standing where the owner's does."""
        username = f"{name}-{uuid.uuid4().hex[:6]}"
        self.server.create_user(username, admin=True)
        self._enrol(username, role)
        tab = Workbench(self.server, username)
        tab.position = dict(self.bench.position)
        self.tabs.append(tab)
        return tab

    def take_over_connection(self, tab):
        """Make the tab's connection the team's."""
        self.server.sql(
            "UPDATE connections_connection SET team_id = ?, vouched_by_id = owner_id, owner_id = NULL WHERE id = ?",
            *(self.id, uuid.UUID(tab.form["connection"]).hex),
        )

    def remove(self, username):
        [(user_id,)] = self.server.sql("SELECT id FROM accounts_user WHERE username = ?", username)
        self.bench.http.post(f"/teams/{uuid.UUID(self.id)}/members/{user_id}/remove/")

    def close(self):
        for tab in self.tabs:
            tab.http.close()

    def _enrol(self, username, role):
        self.server.sql(
            "INSERT INTO teams_membership (team_id, user_id, role, joined_at)"
            " SELECT ?, id, ?, CURRENT_TIMESTAMP FROM accounts_user WHERE username = ?",
            *(self.id, role, username),
        )
