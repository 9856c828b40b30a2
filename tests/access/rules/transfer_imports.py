from tests.access.rule import SIGNED_IN, Rule

RULES = {
    "transfer:import": [
        Rule("GET", SIGNED_IN),
        Rule("POST", SIGNED_IN, data=lambda world: {"paste": '[{"role": "user", "content": "Hi"}]'}),
    ],
    "transfer:import_report": Rule("GET", SIGNED_IN),
}
