from asgiref.sync import async_to_sync

from playground.gemini.reply import Call, Candidate
from playground.gemini.settings import Settings
from playground.runs.call_checks import judge_calls
from tests.support.function_calls import LOOKUP, WEATHER


def outcomes(settings, *calls):
    verdicts = async_to_sync(judge_calls)(settings, Candidate(1, list(calls)))
    assert list(verdicts) == [f"call-1-{position}" for position in range(len(calls))]
    return [verdict["outcome"] for verdict in verdicts.values()]


def test_each_call_is_judged_by_its_own_declaration():
    settings = Settings(functions=[LOOKUP, {"name": "ping"}], extra={"tools": [{"functionDeclarations": [WEATHER]}]})
    assert outcomes(
        settings,
        Call("lookup_order", {"order_id": "A1"}),
        Call("lookup_order", {}, unreadable_arguments='{"order_id'),
        Call("get_weather", {"city": 1}),
        Call("ping", {}),
        Call("ping", {"host": "a"}),
        Call("click_at", {"x": 1}),
    ) == ["valid", "unreadable", "invalid", "valid", "invalid", "undeclared"]


def test_with_computer_use_an_undeclared_call_is_an_action():
    settings = Settings(functions=[LOOKUP], tools=[{"type": "computer_use"}])
    assert outcomes(settings, Call("click_at", {"x": 1}), Call("lookup_order", {})) == ["action", "invalid"]
