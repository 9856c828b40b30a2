"""`open-webui serve` with one worker and SQLite, in an environment that leads only to the loopback upstream."""

import secrets
import socket
import subprocess
import time
from pathlib import Path

from tests.support.server import free_port

ADMIN_EMAIL = "admin@example.com"
PATIENCE_SECONDS = 600

# Each of these has a public default of its own, whatever the first is set to.
_API_URL_PREFIXES = ("", "RAG_", "IMAGES_", "IMAGES_EDIT_", "AUDIO_STT_", "AUDIO_TTS_", "AUDIO_REALTIME_")
_SIDE_CALLS = ("TITLE", "TAGS", "FOLLOW_UP", "AUTOCOMPLETE", "SEARCH_QUERY", "RETRIEVAL_QUERY")
_SWITCHED_OFF = (
    "ANONYMIZED_TELEMETRY",
    "ENABLE_OLLAMA_API",
    "ENABLE_VERSION_UPDATE_CHECK",
    "ENABLE_COMMUNITY_SHARING",
    "ENABLE_PIP_INSTALL_FRONTMATTER_REQUIREMENTS",
    *(f"ENABLE_{call}_GENERATION" for call in _SIDE_CALLS),
)


class OpenWebUIServer:
    def __init__(self, venv: Path, folder: Path, upstream_url: str) -> None:
        self._venv, self._folder, self._upstream_url = venv, folder, upstream_url
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self.password = secrets.token_hex(16)
        self._secret_key = secrets.token_hex(32)

    @property
    def environment(self) -> dict[str, str]:
        """The whole of it: nothing is inherited."""
        return {
            # One of its libraries fails on import if there is no PATH.
            "PATH": str(self._venv / "bin"),
            "DATA_DIR": str(self._folder),
            "WEBUI_SECRET_KEY": self._secret_key,
            "WEBUI_ADMIN_EMAIL": ADMIN_EMAIL,
            "WEBUI_ADMIN_PASSWORD": self.password,
            "WEBUI_ADMIN_NAME": "Admin",
            **{f"{prefix}OPENAI_API_BASE_URL": f"{self._upstream_url}/v1" for prefix in _API_URL_PREFIXES},
            "OPENAI_API_KEY": "fake",
            # Without this it probes Ollama's usual ports, even with Ollama switched off.
            "OLLAMA_BASE_URL": self._upstream_url,
            "OFFLINE_MODE": "true",
            "HF_HUB_OFFLINE": "1",
            "TRANSFORMERS_OFFLINE": "1",
            "RAG_EMBEDDING_ENGINE": "openai",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "ORT_DISABLE_TELEMETRY": "1",
            "DO_NOT_TRACK": "true",
            "SCARF_NO_ANALYTICS": "true",
            **dict.fromkeys(_SWITCHED_OFF, "false"),
            "BYPASS_MODEL_ACCESS_CONTROL": "true",
            "CORS_ALLOW_ORIGIN": self.url,
        }

    def start(self) -> None:
        """Start, or start again on the same port and data. Returns once the port is open."""
        command = [str(self._venv / "bin" / "open-webui"), "serve", "--host", "127.0.0.1", "--port", str(self._port)]
        log_path = self._folder / "server.log"
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(command, env=self.environment, cwd=self._folder, stdout=log, stderr=log)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._is_listening():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Open WebUI did not start:\n{log_path.read_text(errors='replace')[-2000:]}")
            time.sleep(0.02)

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0
