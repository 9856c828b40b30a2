from tests.access.rule import SIGNED_IN, Rule

RULES = {
    "schemas:builder": Rule("GET", SIGNED_IN),
    "schemas:check": Rule("POST", SIGNED_IN),
    "schemas:infer": Rule("POST", SIGNED_IN),
}
