from tests.access.rule import SIGNED_IN, Rule

RULES = {
    "evaluations:list": [Rule("GET", SIGNED_IN)],
    "evaluations:new": [Rule("GET", SIGNED_IN), Rule("POST", SIGNED_IN)],
    "evaluations:redraw": [Rule("POST", SIGNED_IN)],
}
