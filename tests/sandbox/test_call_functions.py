import base64

import pytest

CITY = {"type": "OBJECT", "properties": {"city": {"type": "STRING"}}, "required": ["city"]}
TOOLS = [{"functionDeclarations": [{"name": "get_time"}, {"name": "get_weather", "parameters": CITY}]}]
PROMPT = {"role": "user", "parts": [{"text": "Use get_time and get_weather in Oslo [sandbox: rate=0]"}]}
SKIP = "skip_thought_signature_validator"


def results(*names):
    return {"role": "user", "parts": [{"functionResponse": {"name": n, "response": {"is": f"{n}!"}}} for n in names]}


def called(answer):
    return [part["functionCall"]["name"] for part in answer.parts if "functionCall" in part]


async def test_parallel_calls_have_ids_and_one_signature_and_their_results_are_used(api):
    first = await api.send({"contents": [PROMPT], "tools": TOOLS})
    time, weather = first.parts[:2]
    history = [PROMPT, {"role": "model", "parts": first.parts}, results("get_time", "get_weather")]
    second = await api.send({"contents": history, "tools": TOOLS})

    assert weather["functionCall"]["args"] == {"city": "Oslo"}
    assert time["functionCall"]["id"] != weather["functionCall"]["id"]
    assert [part for part in first.parts if "thoughtSignature" in part] == [time]
    assert first.candidate["finishReason"] == "STOP"
    assert "get_time!" in second.text
    assert "get_weather!" in second.text


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"mode": "AUTO"}, ["get_weather"]),
        ({"mode": "NONE"}, []),
        ({"mode": "ANY", "allowedFunctionNames": ["get_time"]}, ["get_time"]),
    ],
)
async def test_the_calling_mode_is_obeyed(api, config, expected):
    extra = {"tools": TOOLS, "toolConfig": {"functionCallingConfig": config}}

    assert called(await api.ask("How is the weather?", extra=extra)) == expected


@pytest.mark.parametrize(
    ("model", "signature", "refusal"),
    [
        ("gemini-3.5-flash", None, "missing a `thought_signature`"),
        ("gemini-3.5-flash", "QUJD", "Corrupted thought signature"),
        ("gemini-3.5-flash", SKIP, None),
        ("gemini-3.5-flash", base64.b64encode(SKIP.encode()).decode(), None),
        ("gemini-2.5-flash", None, None),
    ],
)
async def test_the_signature_of_a_call_is_checked(api, model, signature, refusal):
    call = {"role": "model", "parts": [{"functionCall": {"name": "get_time"}, "thoughtSignature": signature}]}
    answer = await api.send({"contents": [PROMPT, call, results("get_time")], "tools": TOOLS}, model)

    assert answer.status == (400 if refusal else 200)
    assert (refusal or "get_time!") in (answer.text or answer.error["message"])


async def test_calls_of_earlier_turns_need_no_signature(api):
    call = {"role": "model", "parts": [{"functionCall": {"name": "get_time"}}]}
    reply = {"role": "model", "parts": [{"text": "Noon."}]}
    answer = await api.send({"contents": [PROMPT, call, results("get_time"), reply, PROMPT], "tools": TOOLS})

    assert called(answer) == ["get_time", "get_weather"]
