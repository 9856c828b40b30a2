from datetime import timedelta

from playground.teams.invitations import invite
from playground.teams.models import Role
from tests.access.rule import ADMINISTRATOR, EVERYONE, MEMBERS, NOBODY, OWNER, SIGNED_IN, Rule


def team(world):
    return [world.team.pk]


def member(world):
    return [world.team.pk, world.people["viewer"].pk]


def token(world):
    return {"token": invite(world.owner, world.team.pk, Role.VIEWER, timedelta(days=1))}


def invitation(world):
    token(world)
    return [world.team.pk, world.team.invitations.get().pk]


RULES = {
    "teams:list": [Rule("GET", SIGNED_IN), Rule("POST", SIGNED_IN, data=lambda world: {"name": "New"})],
    "teams:detail": Rule("GET", MEMBERS, team),
    "teams:rename": Rule("POST", OWNER, team, lambda world: {"name": "New"}),
    "teams:delete": Rule("POST", OWNER, team),
    "teams:invite": Rule("POST", OWNER, team, lambda world: {"role": "viewer", "lifetime": 24}),
    "teams:revoke": Rule("POST", OWNER, invitation),
    # The owner is told to hand the team over first.
    "teams:leave": Rule("POST", MEMBERS, team),
    "teams:change_role": Rule("POST", OWNER, member, lambda world: {"role": "editor"}),
    "teams:remove": Rule("POST", OWNER, member),
    "teams:hand_over": Rule("POST", OWNER, member),
    # With its token, and without.
    "teams:join": [Rule("GET", EVERYONE, data=token), Rule("POST", NOBODY)],
    "teams:server_audit": Rule("GET", ADMINISTRATOR),
}
