"""Servers for tests: in this process, or as a real one on a free loopback port."""

import re
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager

import cv2
import tables
import uvicorn
from fastapi.testclient import TestClient

from hivesight_api.app import SUBJECTS, create_app
from hivesight_api.http.access import Access
from hivesight_api.service import Service
from hivesight_api.store.database import Database

ROUTES = [route for subject in SUBJECTS for route in subject.router.routes]


def make_app(access=None, photo_cap_mb=100, tables=(), **options):
    return create_app(Service(Database(None), photo_cap_mb, **options), access or Access(), tables)


def make_client(*arguments, **options):
    return TestClient(make_app(*arguments, **options), "http://localhost:8000")


@contextmanager
def running(*options, port=0, within=(), **how):
    """The process and its address. It listens before it says where, so a request made at once simply waits."""
    command = [*within, sys.executable, "-m", "hivesight", "serve", "--port", str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **how) as process:
        try:
            yield process, next(found[0] for line in process.stdout if (found := re.search(r"http://[\d.:]+", line)))
        finally:
            process.kill()


@contextmanager
def in_a_thread(token):
    """The address of a real server within this process, which spares each test the loading of the models."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        app = make_app(Access(token=token, port=port))
        config = uvicorn.Config(app, log_config=None, ws="websockets-sansio", timeout_graceful_shutdown=1)
        (thread := threading.Thread(target=(server := uvicorn.Server(config)).run, args=[[listener]])).start()
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.should_exit = True
            thread.join()


def jpeg(tiles, **options):
    return cv2.imencode(".jpg", tables.photograph(tiles, **options)[0])[1].tobytes()


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def within(old, new):
    """`new` cut down to the keys of `old`, since an answer may gain fields."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: within(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(within, old, new))
    return new


def without_version(answer):
    """A release's answer, less the `version` that a reading had."""
    is_reading = isinstance(answer, dict) and "boards" in answer
    return {name: value for name, value in answer.items() if name != "version"} if is_reading else answer


def tables_of(client):
    """The cameras' tables, as the referee sees them."""
    return sorted(ok(client.get("/v1/hall/desk"))["tables"].values(), key=lambda table: table["place"])
