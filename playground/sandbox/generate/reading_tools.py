"""The built-in tools that a request turns on, and what Google refuses in their options."""

from playground.sandbox.errors import Json, Refusal
from playground.sandbox.script.question import Computer, McpServer, Tools

STORE_PREFIX = "fileSearchStores/"


def read_tools(body: Json) -> Tools:
    entries = body.get("tools", [])
    tools = {name: options for entry in entries for name, options in entry.items()}
    if "googleSearchRetrieval" in tools:
        raise Refusal("google_search_retrieval is not supported. Please use the google_search tool instead.")
    search_types = tools.get("googleSearch", {}).get("searchTypes") or {"webSearch": {}}
    return Tools(
        web_search="googleSearch" in tools and "webSearch" in search_types,
        image_search="imageSearch" in search_types,
        url_context="urlContext" in tools,
        code="codeExecution" in tools,
        maps="googleMaps" in tools,
        location=_location(body.get("toolConfig", {}).get("retrievalConfig", {})),
        file_stores=_stores(tools["fileSearch"]) if "fileSearch" in tools else (),
        top_k=tools.get("fileSearch", {}).get("topK"),
        mcp_servers=tuple(_server(server) for entry in entries for server in entry.get("mcpServers", [])),
        computer=_computer(tools["computerUse"]) if "computerUse" in tools else None,
    )


def _location(config: Json) -> tuple[float, float] | None:
    if "latLng" not in config:
        return None
    latitude, longitude = config["latLng"].get("latitude", 0), config["latLng"].get("longitude", 0)
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise Refusal("lat_lng needs a latitude in the range [-90, 90] and a longitude in the range [-180, 180].")
    return latitude, longitude


def _stores(options: Json) -> tuple[str, ...]:
    names = options.get("fileSearchStoreNames")
    if not names or not all(name.startswith(STORE_PREFIX) for name in names):
        raise Refusal(f"file_search_store_names needs one or more names that start with {STORE_PREFIX}")
    if options.get("topK", 1) < 1:
        raise Refusal("file_search.top_k must be at least 1.")
    return tuple(names)


def _server(server: Json) -> McpServer:
    transport = server.get("streamableHttpTransport", {})
    if not server.get("name") or not transport.get("url", "").startswith(("https://", "http://")):
        raise Refusal("An MCP server needs a name, and an HTTP URL in streamable_http_transport.")
    # Checked here, since the parser's own refusal would quote the secret.
    headers = transport.get("headers", {})
    if not isinstance(headers, dict) or not all(isinstance(value, str) for value in headers.values()):
        raise Refusal("An MCP server's headers must be a map of strings.")
    return McpServer(server["name"], header_names=tuple(headers))


def _computer(options: Json) -> Computer:
    environment = options.get("environment", "").removeprefix("ENVIRONMENT_").removeprefix("UNSPECIFIED")
    return Computer(environment.lower() or "browser", tuple(options.get("excludedPredefinedFunctions", [])))
