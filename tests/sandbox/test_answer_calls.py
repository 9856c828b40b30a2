import pytest
from google.genai import errors, types

FUNCTIONS = {"function_declarations": [{"name": "get_weather"}, {"name": "get_time"}]}
COMPUTER = {"computer_use": {"environment": "ENVIRONMENT_BROWSER"}}
SCREENSHOT = [{"inline_data": {"mime_type": "image/png", "data": b"12345", "display_name": "shot"}}]
PAGE = {"url": "https://example.com"}


async def converse(google, tool, directive="", **result):
    """Answer every call alike, for six rounds at most. Gives each round's calls, and the final text."""
    chat = google.client.chats.create(model="gemini-3.5-flash", config={"tools": [tool]})
    reply = await chat.send_message(f"Use get_weather and get_time [sandbox: rate=0 {directive}]")
    rounds = []
    while (calls := reply.function_calls) and len(rounds) < 6:
        rounds.append(calls)
        reply = await chat.send_message(
            [types.Part(function_response={"id": call.id, "name": call.name, **result}) for call in calls]
        )
    return rounds, "" if calls else reply.text


def names(rounds):
    return [[call.name for call in calls] for calls in rounds]


@pytest.mark.parametrize(
    ("directive", "expected"),
    [
        ("", [["get_weather", "get_time"]]),
        ("sequential", [["get_weather"], ["get_time"]]),
        ("loop", [["get_weather", "get_time"]] * 6),
        ("loop sequential", [["get_weather"], ["get_time"]] * 3),
    ],
)
async def test_calls_come_in_parallel_in_sequence_or_for_ever(google, directive, expected):
    rounds, _ = await converse(google, FUNCTIONS, directive, response={"ok": True})

    assert names(rounds) == expected


async def test_errors_and_images_in_results_are_acknowledged(google):
    _, failed = await converse(google, FUNCTIONS, response={"error": "No signal"})
    _, pictured = await converse(google, FUNCTIONS, response={"map": {"$ref": "shot"}}, parts=SCREENSHOT)

    assert "**get\\_time** failed with an error" in failed
    assert "**image/png**, 5 bytes" in pictured


async def test_computer_use_goes_on_after_each_screenshot_and_asks_before_it_clicks(google):
    response = PAGE | {"safety_acknowledgement": "true"}
    rounds, text = await converse(google, COMPUTER, response=response, parts=SCREENSHOT)

    assert names(rounds) == [["open_web_browser"], ["type_text_at"], ["click_at"]]
    assert rounds[-1][0].args["safety_decision"]["decision"] == "require_confirmation"
    assert "image/png" in text


async def test_computer_use_skips_excluded_actions_and_ends_at_an_error(google):
    tool = {"computer_use": {"excluded_predefined_functions": ["open_web_browser"]}}
    rounds, text = await converse(google, tool, response={"error": "Declined"})

    assert names(rounds) == [["type_text_at"]]
    assert "Declined" in text


@pytest.mark.parametrize(
    ("tool", "result", "message"),
    [
        (COMPUTER, {"response": {}, "parts": SCREENSHOT}, "URL of the web page"),
        (COMPUTER, {"response": PAGE}, "requires a screenshot"),
        (COMPUTER, {"response": PAGE, "parts": SCREENSHOT}, "must be acknowledged"),
        (FUNCTIONS, {"response": {"maps": [{"$ref": "other"}]}, "parts": SCREENSHOT}, "`other`"),
    ],
)
async def test_incomplete_results_are_refused(google, tool, result, message):
    with pytest.raises(errors.ClientError, match=message):
        await converse(google, tool, **result)
