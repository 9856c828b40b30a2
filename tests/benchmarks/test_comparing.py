from pathlib import Path

from benchmarks.peer import installs, table
from benchmarks.peer.open_webui.server import OpenWebUIServer


def test_the_peer_inherits_nothing_and_is_told_only_of_loopback(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENAI_API_KEY", "a-real-key")
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example")
    environment = OpenWebUIServer(Path("venv"), tmp_path, "http://127.0.0.1:9").environment

    assert "HTTPS_PROXY" not in environment
    assert environment["OPENAI_API_KEY"] == "fake"
    urls = [value for name, value in environment.items() if name.endswith("_URL")]
    assert len(urls) == 8
    assert all(url.startswith("http://127.0.0.1:9") for url in urls)


def test_an_install_is_sized_without_bytecode_or_pip(tmp_path):
    sizes = {
        "a/b.py": 1,
        "c.py": 10,
        "pipes/d.so": 100,
        "a/__pycache__/b.pyc": 7,
        "pip/e.py": 7,
        "pip-1.dist-info/f": 7,
    }
    for name, size in sizes.items():
        path = tmp_path / "lib/python3.11/site-packages" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x" * size)

    assert installs.installed_bytes(tmp_path) == 111


def test_a_near_miss_does_not_read_as_the_goal():
    line = table.less_is_better("Memory", 599, 100, "MiB", goal=6)

    assert str(line) == "| Memory | 599 MiB | 100 MiB | 5.9× | 6× | **no** |"
    assert line.misses_goal
    assert not table.less_is_better("Memory", 600, 100, "MiB", goal=6).misses_goal
