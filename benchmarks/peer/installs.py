"""The two products, each installed by pip in a virtual environment of its own.

An install's size is that of the files in its site-packages, without bytecode and without pip and setuptools, which
come with the environment.
"""

import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from platformdirs import user_cache_path

from tests.support.server import ROOT

PEER_VERSION = "0.12.4"
TORCH_VERSION = "2.13.0"

_NOT_COUNTED = {"pip", "setuptools", "pkg_resources", "_distutils_hack"}


def has_peer(folder: Path) -> bool:
    return any(folder.glob(f"lib/*/site-packages/open_webui-{PEER_VERSION}.dist-info"))


def cached_peer() -> Path:
    folder = user_cache_path("gemini-playground") / f"open-webui-{PEER_VERSION}"
    if not has_peer(folder):
        print(f"Installing Open WebUI in {folder}. It takes minutes, and gigabytes.", file=sys.stderr, flush=True)
        _install(folder, f"torch=={TORCH_VERSION}", f"open-webui=={PEER_VERSION}")
    return folder


def our_bytes() -> int:
    with tempfile.TemporaryDirectory(prefix="playground-install-") as folder:
        _install(Path(folder), str(ROOT))
        return installed_bytes(Path(folder))


def installed_bytes(folder: Path) -> int:
    packages = [path for path in folder.glob("lib/*/site-packages/*") if path.name.split("-")[0] not in _NOT_COUNTED]
    files = (path for package in packages for path in (package, *package.rglob("*")) if path.is_file())
    return sum(path.lstat().st_size for path in files if path.suffix != ".pyc")


def _install(folder: Path, *requirements: str) -> None:
    venv.create(folder, clear=True, with_pip=True)
    pip = [str(folder / "bin" / "python"), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    for requirement in requirements:
        subprocess.run([*pip, "install", "--no-compile", requirement], check=True, stdout=sys.stderr)
