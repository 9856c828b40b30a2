from tests.access.rule import ADMINISTRATOR, EVERYONE, NOBODY, SIGNED_IN, Rule

RULES = {
    "account_login": Rule("GET", EVERYONE),
    "account_logout": Rule("GET", EVERYONE),
    "account_inactive": Rule("GET", EVERYONE),
    "account_change_password": Rule("GET", SIGNED_IN),
    "accounts:home": Rule("GET", SIGNED_IN),
    "accounts:new": Rule("POST", ADMINISTRATOR),
    "accounts:administration": Rule("GET", ADMINISTRATOR),
    "accounts:policy": Rule("POST", ADMINISTRATOR, data=lambda world: {"rule": "members_may_invite_newcomers"}),
    "accounts:person": Rule("GET", ADMINISTRATOR, lambda world: [world.owner.pk]),
    "accounts:change_person": Rule(
        "POST", ADMINISTRATOR, lambda world: [world.owner.pk], lambda world: {"change": "reactivate"}
    ),
    "accounts:issue_reset_link": Rule("POST", ADMINISTRATOR, lambda world: [world.owner.pk]),
    # The token is posted from this page, which names nobody.
    "accounts:reset": Rule("GET", EVERYONE),
    # Its link dies with the first account.
    "accounts:setup": Rule("POST", NOBODY),
}
