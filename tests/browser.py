"""Headless Chromium, driven through ChromeDriver's own protocol."""

import base64
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

from wakka.bridge.programs import running

OFFLINE = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
KEYS = {"shift": "\ue008", "left": "\ue012", "up": "\ue013", "right": "\ue014", "down": "\ue015", "space": " "}


class Browser:
    def __init__(self, address):
        self._address = address
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        options = {"binary": shutil.which("chromium"), "args": OFFLINE.split() + ["--no-sandbox"] * as_root}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "SEVERE"}}
        self._address += "/" + self.call("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def call(self, path, method="POST", **body):
        request = Request(self._address + path, json.dumps(body).encode() if method == "POST" else None, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
            return json.load(response)["value"]

    def open(self, path, width, height, phone=False):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1 + phone, "mobile": phone}
        self.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=screen)
        self.call("/url", url=path.as_uri())

    def value(self, expression):
        script = f"const find = selector => document.querySelector(selector); return {expression}"
        return self.call("/execute/sync", script=script, args=[])

    def press(self, *keys):
        strokes = [{"type": kind, "value": KEYS[key]} for kind in ("keyDown", "keyUp") for key in keys]
        self.call("/actions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def drag(self, selector, *shares, pointer="mouse"):
        """Presses at the first share of the element's width, and lets go at the last."""
        box = self.value(f"find('{selector}').getBoundingClientRect()")
        y = round(box["y"] + box["height"] / 2)
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + share * box["width"]), "y": y} for share in shares
        )
        steps = [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}, "actions": steps}
        self.call("/actions", actions=[source])

    def errors(self):
        return self.call("/se/log", type="browser")

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot", "GET"))


@contextmanager
def open_browser():
    with running(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        port = next(found[1] for line in driver.stdout if (found := re.search(r"successfully on port (\d+)", line)))
        browser = Browser(f"http://127.0.0.1:{port}/session")
        try:
            yield browser
        finally:
            browser.call("", "DELETE")
