import json
from unittest.mock import Mock

from playground.gateway.models import Token
from playground.gateway.serving.admission import admit
from playground.gateway.serving.calls import Call
from playground.gateway.serving.passage import Passage
from playground.gateway.tokens import issue
from tests.access.rule import OWNER, SIGNED_IN, Rule
from tests.access.world import PRIVATE_WORD


def secret(world):
    return issue(Token(owner=world.owner, connection=world.connection, name=PRIVATE_WORD))


def token(world):
    secret(world)
    return [Token.objects.get().pk]


def captured(world):
    call = Call("v1beta", "gemini-3.5-flash", "generateContent", False, secret(world), None)
    body = json.dumps({"contents": [{"parts": [{"text": PRIVATE_WORD}]}]}).encode()
    return [admit(call, Passage(call, body, Mock())).run_id]


RULES = {
    "gateway:tokens": [Rule("GET", SIGNED_IN), Rule("POST", SIGNED_IN)],
    "gateway:revoke": Rule("POST", OWNER, token),
    "gateway:captured": Rule("GET", SIGNED_IN),
    "gateway:call": Rule("GET", OWNER, captured),
    "gateway:request": Rule("GET", OWNER, captured),
    "gateway:events": Rule("GET", OWNER, captured),
    "gateway:open": Rule("POST", OWNER, captured),
    "gateway:add_to_dataset": [Rule("GET", OWNER, captured), Rule("POST", OWNER, captured)],
    "gateway:delete": Rule("POST", OWNER, captured),
}
