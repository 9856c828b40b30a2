"""The fields that a request may have.

A field's type is a scalar's name, a message's name, a tuple of enum values, a list of one type for a repeated
field, or a dict of one type for a map. `object` and `any` are not looked into.
"""

from typing import Any


def _enum(prefix: str, names: str) -> tuple[str, ...]:
    return tuple(prefix + name for name in names.split())


def _all(kind: Any, names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), kind)


BUILT_IN_TOOLS = {
    "googleSearchRetrieval": "object",
    **_all("Empty", "codeExecution urlContext"),
    "googleSearch": "GoogleSearch",
    "googleMaps": "GoogleMaps",
    "fileSearch": "FileSearch",
}
PART_PAYLOADS = {
    "text": "string",
    "inlineData": "Blob",
    "fileData": "FileData",
    "functionCall": "FunctionCall",
    "functionResponse": "FunctionResponse",
    **_all("object", "executableCode codeExecutionResult toolCall toolResponse"),
}

MESSAGES: dict[str, dict[str, Any]] = {
    "GenerateContentRequest": {
        **_all("string", "model cachedContent"),
        **_all("object", "labels cacheControl"),
        "contents": ["Content"],
        "systemInstruction": "Content",
        "generationConfig": "GenerationConfig",
        "tools": ["Tool"],
        "toolConfig": "ToolConfig",
        "safetySettings": ["SafetySetting"],
        "serviceTier": _enum("", "UNSPECIFIED STANDARD FLEX PRIORITY"),
        "store": "bool",
        "continuationToken": "bytes",
    },
    "CountTokensRequest": {"contents": ["Content"], "generateContentRequest": "GenerateContentRequest"},
    "Content": {"role": "string", "parts": ["Part"]},
    "Part": {
        **PART_PAYLOADS,
        **_all("object", "speechMetadata audioTranscription partMetadata"),
        "videoMetadata": "VideoMetadata",
        "mediaResolution": "MediaResolution",
        "mediaProcessing": "any",
        "thought": "bool",
        "thoughtSignature": "bytes",
    },
    "Blob": {"mimeType": "string", "data": "bytes", "displayName": "string"},
    "VideoMetadata": {"startOffset": "duration", "endOffset": "duration", "fps": "float"},
    "MediaResolution": {
        "level": _enum("MEDIA_RESOLUTION_", "UNSPECIFIED LOW MEDIUM HIGH ULTRA_HIGH"),
        "numTokens": "int32",
    },
    "FileData": _all("string", "mimeType fileUri displayName"),
    "FunctionCall": {"id": "string", "name": "string", "args": "object"},
    "FunctionResponse": {
        **_all("string", "id name scheduling"),
        "response": "object",
        "parts": ["FunctionResponsePart"],
        "willContinue": "bool",
    },
    "FunctionResponsePart": {"inlineData": "Blob", "fileData": "FileData", "mediaResolution": "MediaResolution"},
    "GenerationConfig": {
        **_all("float", "temperature topP presencePenalty frequencyPenalty"),
        **_all("int32", "topK maxOutputTokens candidateCount seed logprobs"),
        **_all("bool", "responseLogprobs enableEnhancedCivicAnswers"),
        **_all("object", "responseFormat audioTranscriptionConfig"),
        "imageConfig": "ImageConfig",
        "speechConfig": "SpeechConfig",
        "stopSequences": ["string"],
        "thinkingConfig": "ThinkingConfig",
        "responseMimeType": "string",
        "responseSchema": "Schema",
        "responseJsonSchema": "any",
        "responseModalities": [_enum("", "TEXT IMAGE AUDIO VIDEO")],
        "mediaResolution": _enum("MEDIA_RESOLUTION_", "UNSPECIFIED LOW MEDIUM HIGH"),
    },
    "ImageConfig": _all("string", "aspectRatio imageSize background task"),
    "SpeechConfig": {
        "voiceConfig": "VoiceConfig",
        "multiSpeakerVoiceConfig": "MultiSpeakerVoiceConfig",
        "languageCode": "string",
    },
    "VoiceConfig": {"prebuiltVoiceConfig": "PrebuiltVoiceConfig", "voice": "string"},
    "PrebuiltVoiceConfig": {"voiceName": "string"},
    "MultiSpeakerVoiceConfig": {"speakerVoiceConfigs": ["SpeakerVoiceConfig"]},
    "SpeakerVoiceConfig": {"speaker": "string", "voiceConfig": "VoiceConfig"},
    "ThinkingConfig": {
        "includeThoughts": "bool",
        "thinkingBudget": "int32",
        "thinkingLevel": _enum("", "MINIMAL LOW MEDIUM HIGH XHIGH"),
    },
    "Schema": {
        **_all("string", "format title description pattern"),
        **_all("int32", "minItems maxItems minLength maxLength minProperties maxProperties"),
        **_all("float", "minimum maximum"),
        **_all(["string"], "enum required propertyOrdering"),
        **_all("any", "example default"),
        "type": _enum("", "STRING NUMBER INTEGER BOOLEAN ARRAY OBJECT NULL"),
        "nullable": "bool",
        "items": "Schema",
        "anyOf": ["Schema"],
        "properties": {"values": "Schema"},
    },
    "Tool": {
        "functionDeclarations": ["FunctionDeclaration"],
        "mcpServers": ["McpServer"],
        "computerUse": "ComputerUse",
        **BUILT_IN_TOOLS,
    },
    "Empty": {},
    "GoogleSearch": {"searchTypes": "SearchTypes", "timeRangeFilter": "Interval"},
    "SearchTypes": _all("Empty", "webSearch imageSearch"),
    "Interval": _all("string", "startTime endTime"),
    "GoogleMaps": {"enableWidget": "bool"},
    "FileSearch": {"fileSearchStoreNames": ["string"], "topK": "int32", "metadataFilter": "string"},
    "ComputerUse": {
        **_all(["string"], "excludedPredefinedFunctions disabledSafetyPolicies"),
        "environment": _enum("ENVIRONMENT_", "UNSPECIFIED BROWSER MOBILE DESKTOP"),
        "enablePromptInjectionDetection": "bool",
    },
    "McpServer": {"name": "string", "streamableHttpTransport": "StreamableHttpTransport"},
    "StreamableHttpTransport": {
        **_all("duration", "timeout sseReadTimeout"),
        "url": "string",
        "headers": "any",
        "terminateOnClose": "bool",
    },
    "FunctionDeclaration": {
        **_all("string", "name description behavior"),
        **_all("Schema", "parameters response"),
        "parametersJsonSchema": "object",
        "responseJsonSchema": "any",
    },
    "ToolConfig": {
        "functionCallingConfig": "FunctionCallingConfig",
        "retrievalConfig": "RetrievalConfig",
        "includeServerSideToolInvocations": "bool",
    },
    "RetrievalConfig": {"latLng": "LatLng", "languageCode": "string"},
    "LatLng": _all("float", "latitude longitude"),
    "FunctionCallingConfig": {"mode": _enum("", "AUTO ANY NONE VALIDATED"), "allowedFunctionNames": ["string"]},
    "SafetySetting": {
        "category": _enum(
            "HARM_CATEGORY_", "HARASSMENT HATE_SPEECH SEXUALLY_EXPLICIT DANGEROUS_CONTENT JAILBREAK CIVIC_INTEGRITY"
        ),
        "threshold": ("OFF", *_enum("BLOCK_", "NONE ONLY_HIGH MEDIUM_AND_ABOVE LOW_AND_ABOVE")),
    },
}
