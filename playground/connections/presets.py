from dataclasses import dataclass

from playground.core.addresses import GATEWAY_URL, GOOGLE_URL


@dataclass(frozen=True)
class Preset:
    name: str
    base_url: str
    key_variable: str
    url_variable: str


PRESETS = {
    "google": Preset("Google", GOOGLE_URL, "GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
    "gateway": Preset("AIProxy gateway", GATEWAY_URL, "AIPROXY_API_KEY", "AIPROXY_BASE_URL"),
}
