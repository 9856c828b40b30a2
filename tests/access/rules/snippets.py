from tests.access.rule import EDITORS, MEMBERS, Rule

RULES = {
    "snippets:form": Rule("POST", EDITORS, data=lambda world: world.position),
    "snippets:run": Rule("GET", MEMBERS, lambda world: [world.run.pk]),
}
