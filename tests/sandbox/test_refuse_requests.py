import pytest

USER = {"role": "user", "parts": [{"text": "Hi [sandbox: rate=0]"}]}
REPLY = {"role": "model", "parts": [{"text": "Hello"}]}
CALL = {"role": "model", "parts": [{"functionCall": {"name": "f"}}]}
RESULT = {"role": "user", "parts": [{"functionResponse": {"name": "f", "response": {}}}]}
FUNCTION = {"functionDeclarations": [{"name": "f"}]}
JSON = {"responseMimeType": "application/json"}
PATH = "/v1beta/models/gemini-3.8-flash"


def config(**settings):
    return {"generationConfig": settings}


def part(**fields):
    return {"contents": [{"parts": [fields]}]}


def calling(**fields):
    return {"tools": [FUNCTION], "toolConfig": {"functionCallingConfig": fields}}


REFUSALS = [
    ({"colour": 1}, 'Unknown name "colour": Cannot find field'),
    (config(max_tokens=1), "Unknown name \"max_tokens\" at 'generation_config'"),
    (config(**JSON, responseSchema={"properties": {"a": {"const": 1}}}), "response_schema.properties[0].value"),
    (config(temperature="warm"), "Invalid value at 'generation_config.temperature' (TYPE_FLOAT)"),
    (config(seed=2**31), "TYPE_INT32"),
    (config(seed=True), "TYPE_INT32"),
    (config(thinkingConfig={"thinkingLevel": "deep"}), "TYPE_ENUM"),
    (config(thinkingConfig=[1]), "generation_config.thinking_config"),
    ({"contents": []}, "contents is not specified"),
    ({"contents": [{"role": "user", "parts": []}]}, "parts must not be empty"),
    ({"contents": [{**USER, "role": "assistant"}]}, "valid role"),
    (part(), "must have one initialized field"),
    (part(inlineData={"mimeType": "image/png", "data": "data:image/png;base64,AAAA"}), "TYPE_BYTES"),
    (part(inlineData={"data": "AAAA"}), "mimeType: must not be empty"),
    (part(text="word " * 900_000), "exceeds the maximum number of tokens"),
    ({"contents": [USER, REPLY]}, "ending with a model turn"),
    ({"contents": [USER, REPLY, CALL, RESULT]}, "function call turn comes immediately after"),
    ({"contents": [USER, RESULT]}, "function response turn comes immediately after"),
    ({"contents": [USER, CALL, USER]}, "number of function response parts"),
    (config(thinkingConfig={"thinkingLevel": "low", "thinkingBudget": 0}), "only one of"),
    (config(thinkingConfig={"thinkingLevel": "minimal"}), "MINIMAL is not supported"),
    (config(thinkingConfig={"thinkingBudget": -2}), "budget -2 is invalid"),
    (config(**JSON, responseSchema={"type": "STRING"}, responseJsonSchema={}), "must not both be set"),
    (config(responseJsonSchema={"type": "string"}), "'text/plain' is unsupported"),
    (config(responseMimeType="text/html"), "allowed mimetypes"),
    (config(responseMimeType="text/x.enum"), "needs a response schema with an enum"),
    (config(responseModalities=["IMAGE"]), "only supports text"),
    (config(presencePenalty=0.5), "Penalty is not enabled"),
    (config(frequencyPenalty=-1), "Penalty is not enabled"),
    (config(responseLogprobs=True), "Logprobs is not enabled"),
    (config(candidateCount=2), "Multiple candidates is not enabled"),
    (config(stopSequences=list("abcdef")), "must not exceed 5"),
    (config(temperature=2.1), "temperature must be in the range [0, 2]"),
    (config(topP=-0.1), "topP must be in the range [0, 1]"),
    (config(maxOutputTokens=0), "maxOutputTokens must be at least 1"),
    ({"safetySettings": [{"category": "HARM_CATEGORY_HARASSMENT", "threshold": "OFF"}] * 2}, "category of its own"),
    ({"cachedContent": "cachedContents/a", "tools": [FUNCTION]}, "CachedContent can not be used"),
    ({"tools": [{"functionDeclarations": [{"name": "a b"}]}]}, "Invalid function name"),
    ({"tools": [FUNCTION, FUNCTION]}, "Duplicate function"),
    ({"tools": [FUNCTION, {"googleSearch": {}}]}, "include_server_side_tool_invocations"),
    ({"toolConfig": {"functionCallingConfig": {"mode": "ANY"}}}, "without function_declarations"),
    (calling(mode="AUTO", allowedFunctionNames=["f"]), "only when function calling mode"),
    (calling(mode="ANY", allowedFunctionNames=["g"]), "subset"),
    ({"continuationToken": "QUJD"}, "continuation token is not valid"),
]


@pytest.mark.parametrize(("change", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
async def test_it_refuses_what_google_refuses(api, change, message):
    answer = await api.send({"contents": [USER], **change}, "gemini-3.8-flash")

    assert (answer.status, answer.error["code"], answer.error["status"]) == (400, 400, "INVALID_ARGUMENT")
    assert message in answer.error["message"]


async def test_refusals_depend_on_the_model(api):
    assert (await api.send({"contents": [USER, REPLY]}, "gemini-3.5-flash")).status == 200
    assert (await api.ask(model="gemini-2.5-flash", thinkingConfig={"thinkingBudget": 0})).status == 200
    assert (await api.ask(model="gemini-2.5-pro", thinkingConfig={"thinkingBudget": 0})).status == 400
    assert (await api.ask(model="gemini-2.5-pro", thinkingConfig={"thinkingLevel": "low"})).status == 400


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b'{"a": NaN}', b"[" * 100_000], ids=lambda body: body[:9])
async def test_a_body_that_is_no_json_object_is_refused(api, body):
    answer = await api.request("POST", f"{PATH}:generateContent", data=body)

    assert answer.status == 400
    assert answer.error["message"].startswith("Invalid JSON payload received.")


async def test_exactly_one_right_key_is_needed(api):
    async def outcome(headers):
        answer = await api.request("GET", PATH, headers)
        return answer.status, answer.last.get("error", {}).get("message", "")[:17]

    header, bearer = {"x-goog-api-key": api.key}, {"Authorization": f"Bearer {api.key}"}
    assert await outcome(header) == await outcome(bearer) == (200, "")
    assert await outcome({"x-goog-api-key": "clé"}) == (400, "API key not valid")
    assert await outcome(header | bearer) == (400, "Multiple authenti")
    assert await outcome({}) == (403, "Method doesn't al")


@pytest.mark.parametrize(
    ("path", "status"),
    [("/v1/models/nope", 404), ("/v2/models", 404), ("/v1/models?pageToken=x", 400), ("/v1/models?pageSize=-1", 400)],
)
async def test_bad_addresses_get_errors_in_googles_shape(api, path, status):
    answer = await api.request("GET", path)

    assert answer.status == answer.error["code"] == status


async def test_only_a_whole_request_counts_its_system_instruction(api):
    async def count(**body):
        return await api.request("POST", f"{PATH}:countTokens", json=body)

    whole = {"model": "models/gemini-3.8-flash", "contents": [USER], "systemInstruction": {"parts": {"text": "12345"}}}
    bare = await count(contents=[USER])

    assert (await count(generateContentRequest=whole)).last["totalTokens"] == bare.last["totalTokens"] + 2
    assert (await count(contents=[USER], generateContentRequest=whole)).status == 400


async def test_a_calling_mode_may_go_with_built_in_tools_alone(api):
    tool_config = {"functionCallingConfig": {"mode": "AUTO"}, "includeServerSideToolInvocations": True}

    assert (await api.ask(extra={"tools": [{"googleSearch": {}}], "toolConfig": tool_config})).status == 200
