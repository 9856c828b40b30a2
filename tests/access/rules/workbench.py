from tests.access.rule import EDITORS, MEMBERS, OWNER, SIGNED_IN, Rule


def run(world):
    return [world.run.pk]


def candidate(world):
    return [world.run.pk, 0]


def position(world):
    return world.position


RULES = {
    "socket/": Rule("SOCKET", SIGNED_IN),
    "workbench:new": Rule("GET", SIGNED_IN),
    "workbench:conversation": Rule("GET", MEMBERS, lambda world: [world.conversation_id]),
    "workbench:news": Rule(
        "POST", MEMBERS, lambda world: [world.conversation_id], lambda world: {"tip": world.run.pk, "known": 0}
    ),
    "workbench:models": Rule("GET", OWNER, data=lambda world: {"connection": world.connection.pk}),
    "workbench:draft": Rule("POST", EDITORS, data=position),
    "workbench:run": Rule("POST", EDITORS, data=position),
    "workbench:earlier_turns": Rule("GET", MEMBERS, run),
    "workbench:switch_branch": Rule("POST", MEMBERS, run),
    "workbench:retry": Rule("POST", EDITORS, run, position),
    "workbench:seen": Rule("POST", OWNER, run),
    "workbench:stop": Rule("POST", EDITORS, run),
    "workbench:results_form": Rule("GET", EDITORS, run),
    "workbench:answer": Rule("POST", EDITORS, run, position),
    "workbench:reopen_calls": Rule("POST", EDITORS, run),
    **{
        f"workbench:{name}": Rule("POST", SIGNED_IN)
        for name in ("functions", "edit_function", "save_function", "remove_function")
    },
    "workbench:text": Rule("GET", MEMBERS, candidate),
    "workbench:report": Rule("GET", MEMBERS, run),
    "workbench:suggestions": Rule("GET", OWNER, candidate),
    "workbench:details": Rule("GET", MEMBERS, run),
}
