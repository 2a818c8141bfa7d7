"""The files for Docker and systemd, as far as they can be tried with neither running."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer
from serving import running

from hivesight.cli import app

ROOT = Path(__file__).parents[1]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def test_the_images_context_has_all_that_a_build_needs():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"][
        "packages"
    ]
    admitted = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    pages = {"hatch_build.py", "package.json", "package-lock.json", ".npmrc", "web"}
    assert {*admitted} == {"LICENSE", "README.md", "pyproject.toml", *pages, *(path.split("/")[0] for path in packages)}


@pytest.mark.slow
def test_the_images_command_parses_and_its_health_check_tells_up_from_down():
    check, (name, *arguments) = map(json.loads, re.findall(r"CMD (\[.*\])", DOCKERFILE))
    assert typer.main.get_command(app).commands[name].make_context(name, arguments).params["host"] == "0.0.0.0"
    with running("--token", "s3cret") as (_, address):
        command = [sys.executable, *(word.replace("http://127.0.0.1:8000", address) for word in check[1:])]
        assert any(subprocess.run(command, capture_output=True).returncode == 0 for _ in range(20))  # it is starting
    assert subprocess.run(command, capture_output=True).returncode != 0


def test_systemd_finds_no_fault_in_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd-analyze")
    text = (ROOT / "deploy/hivesight.service").read_text()
    (unit := tmp_path / "hivesight.service").write_text(text.replace("/opt/hivesight/bin/hivesight", sys.executable))
    result = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert (result.returncode, [line for line in result.stderr.splitlines() if "hivesight" in line]) == (0, [])
