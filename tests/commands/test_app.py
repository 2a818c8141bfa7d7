"""`hivesight app`, with a stand-in for the browser that notes what it was asked to open."""

import os
import shlex
import socket
import subprocess
import sys

import httpx
import pytest
from watching import until

from hivesight import home

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's desktop")


def test_the_launcher_starts_a_server_that_invites_and_a_second_click_finds_it(tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" >> {tmp_path}/opened\n')
    browser.chmod(0o755)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    environment |= {"BROWSER": str(browser), "HOME": str(tmp_path)}

    def opened():
        return (tmp_path / "opened").read_text().split() if (tmp_path / "opened").exists() else []

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "hivesight", "app", "--launcher", f"--port={port}", f"--data={tmp_path}/our games"]
    subprocess.run(command, env=environment, check=True)
    entry = dict(line.split("=", 1) for line in (tmp_path / "Desktop/hivesight.desktop").read_text().splitlines()[1:])
    assert os.access(entry["Icon"], os.R_OK)
    with subprocess.Popen(shlex.split(entry["Exec"]), env=environment, stdout=subprocess.DEVNULL) as server:
        try:
            (link,) = until(opened)
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=120) as page:
                assert str(page.get(link).url) == f"http://127.0.0.1:{port}/?invite="
                assert page.get(f"http://127.0.0.1:{port}/v1/links/home").text.startswith("<svg")
            subprocess.run(shlex.split(entry["Exec"]), env=environment, check=True, timeout=120)
            assert opened() == [link, link]
        finally:
            server.terminate()
    assert (server.returncode, (tmp_path / "our games/hivesight.sqlite3").exists()) == (0, True)


def test_a_launcher_keeps_odd_paths_whole(tmp_path):
    odd = "it's $HOME & 100%"
    name, text = home.launcher(["printf", "%s", odd], "darwin")
    (tmp_path / name).write_text(text)
    assert subprocess.run(["sh", tmp_path / name], capture_output=True, text=True).stdout == odd
    assert '''"it's $HOME & 100%%"''' in home.launcher([odd], "win32")[1]
    assert r'''Exec="it's \\$HOME & 100%%"''' in home.launcher([odd], "linux")[1]
