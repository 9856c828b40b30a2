from tests.access.rule import EVERYONE, Rule

RULES = {"health": Rule("GET", EVERYONE)}
