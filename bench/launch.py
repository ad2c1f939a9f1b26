"""Times the real window through WebDriver, from before its process starts until the question box is there."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from statistics import median

from row import Row
from workspace import Workspace, environment

PATIENCE_SECONDS = 60
HAS_QUESTION_BOX = {"script": "return !!document.querySelector('[aria-label=Question]')", "args": []}


def call(port: int, method: str, path: str, body: dict | None = None):
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
    connection.request(method, path, body and json.dumps(body))
    reply = connection.getresponse()
    value = json.load(reply)["value"]
    if reply.status != 200:
        raise RuntimeError(f"WebDriver refused {path}: {value}")
    return value


def wait_until(is_done) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_done():
        if time.monotonic() > deadline:
            raise TimeoutError("The window did not become ready.")
        time.sleep(0.02)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def driver(workspace: Workspace, times: int):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = environment(workspace.home(times))
    env |= {f"XDG_{kind}_HOME": str(workspace.scratch / kind) for kind in ("DATA", "CACHE", "CONFIG")}
    env |= {"TAURI_WEBVIEW_AUTOMATION": "true", "GDK_BACKEND": "x11", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
    with subprocess.Popen(["WebKitWebDriver", f"--port={port}"], env=env, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield port
        finally:
            process.terminate()


def seconds_to_ready(workspace: Workspace, port: int) -> float:
    options = {"webkitgtk:browserOptions": {"binary": str(workspace.programs / "sage-desktop"), "args": []}}
    started = time.perf_counter()
    session = "/session/" + call(port, "POST", "/session", {"capabilities": {"alwaysMatch": options}})["sessionId"]
    try:
        wait_until(lambda: call(port, "POST", f"{session}/execute/sync", HAS_QUESTION_BOX))
        return time.perf_counter() - started
    finally:
        call(port, "DELETE", session)


def to_ready(workspace: Workspace) -> Row:
    seconds = []
    for times in (1, 100):
        with driver(workspace, times) as port:
            seconds.append(median(seconds_to_ready(workspace, port) for _ in range(5)))
    measured = f"{seconds[0]:.2f} s on the pilot, {seconds[1]:.2f} s at 100 times"
    return Row("Launch to ready for a question", "At most 1.5 s at any size", measured, max(seconds) <= 1.5)
