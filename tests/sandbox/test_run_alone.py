import subprocess
import sys

import httpx


def test_it_prints_its_url_first_and_serves_there(pytestconfig):
    command = [sys.executable, "-m", "playground.sandbox", "--port", "0", "--key", "k"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=pytestconfig.rootpath) as process:
        try:
            url = process.stdout.readline().strip()
            response = httpx.get(f"{url}/v1/models", headers={"x-goog-api-key": "k"}, trust_env=False, timeout=60)
        finally:
            process.terminate()

    assert url.startswith("http://127.0.0.1:")
    assert response.json()["models"][0]["name"] == "models/gemini-3.5-flash"
