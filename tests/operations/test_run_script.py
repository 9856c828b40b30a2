"""scripts/run in a checkout that has no requirements, and whose manage.py only says how it was called."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.server import ROOT

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The scripts need a POSIX shell.")


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "my 克隆"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    (folder / "requirements-runtime.txt").touch()
    (folder / "manage.py").write_text("import os, sys; print(os.getpid(), *sys.argv[1:])")
    (folder / "tools").mkdir()
    for tool in ("basename", "cat", "cmp", "dirname", "rm", "touch"):
        (folder / "tools" / tool).symlink_to(shutil.which(tool))
    return folder


def add_python(checkout, name, script):
    (checkout / "tools" / name).write_text(f"#!/bin/sh\n{script}\n")
    (checkout / "tools" / name).chmod(0o755)


def run(checkout):
    command = [checkout / "scripts" / "run", "--port", "9"]
    environment = {**os.environ, "PATH": str(checkout / "tools")}
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    return process, *process.communicate()


OLD_PYTHON = '[ "$1" = -V ] && echo Python 3.9.2'


def test_it_installs_only_when_it_must_and_then_becomes_the_server(checkout):
    def installs():
        process, output, errors = run(checkout)
        assert output == f"{process.pid} serve --port 9\n", errors
        return "Installing" in errors

    add_python(checkout, "python3", OLD_PYTHON)
    add_python(checkout, "python3.12", f'exec "{sys.executable}" "$@"')
    (checkout / ".venv" / "bin").mkdir(parents=True)
    (checkout / ".venv" / "bin" / "python").symlink_to("removed-since")
    assert installs()
    assert not installs()
    (checkout / "requirements-runtime.txt").write_text("# changed\n")
    assert installs()


@pytest.mark.parametrize(
    ("python", "remedy"),
    [
        (OLD_PYTHON, "Python 3.11 or later is needed (found: Python 3.9.2)"),
        ('case "$2" in *ensurepip*) exit 1;; esac', "apt install python3-venv"),
    ],
)
def test_an_unfit_python_gets_one_line(checkout, python, remedy):
    add_python(checkout, "python3", python)
    process, output, errors = run(checkout)
    [line] = (output + errors).splitlines()
    assert remedy in line
    assert process.returncode == 1
